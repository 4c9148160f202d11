/* Every line that a recording ever showed and that matches a pattern. */
#ifndef REPLAY_QUERY_SEARCH_H
#define REPLAY_QUERY_SEARCH_H

#include "replay/follower.h"
#include "replay/query/hits.h"

struct search_plan {
    const char *pattern;
    bool ignore_case;
    int before, after;         /* lines of context */
    hit_reader *read;          /* gets each hit in order, on the thread that searches */
    void (*pause)(void *user); /* in a followed run, all has been given that there is so far */
    void *user;
};

/* It serves one recording after another. */
struct search;

/* NULL if the pattern is invalid. */
struct search *search_new(struct search_plan plan, struct error *err);

/* Accepts NULL. */
void search_free(struct search *search);

/* If there is no hit, err has STATUS_NO_MATCH. */
bool search_run(struct search *search, struct recording *recording, struct range range,
                struct follower *follower, struct error *err);

#endif
