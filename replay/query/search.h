/* Every line that a recording ever showed and that matches a pattern. */
#ifndef REPLAY_QUERY_SEARCH_H
#define REPLAY_QUERY_SEARCH_H

#include "replay/player.h"
#include "replay/query/hits.h"

struct search_plan {
    const char *pattern;
    bool ignore_case;
    int context; /* lines to either side */
    struct range range;
};

/* Gives `read` each hit in order, on this thread. If there is none, err has STATUS_NO_MATCH. */
bool query_search(struct recording *recording, const struct search_plan *plan, hit_reader *read,
                  void *user, struct error *err);

#endif
