/*
 * The matching lines of a search, each once, in order of first appearance.
 *
 * A line that is typed, or that spins or counts in place, is one hit and not a
 * thousand. Hits wait in a window of bounded size for later sightings; one that
 * shows again after it has left the window is reported again.
 */
#ifndef REPLAY_QUERY_HITS_H
#define REPLAY_QUERY_HITS_H

#include "replay/term/watch.h"

struct hit {
    struct buf text;
    micros first, last;
    uint64_t bytes;           /* of output, when it was first seen */
    bool needs_bytes;         /* the screen at time `first` no longer shows it */
    struct buf before, after; /* context: lines that each end with a newline */
    bool context_is_final;

    uint64_t hash, older_in_bucket;
    uint64_t place;
    uint64_t shown_hash; /* of what its place shows now, which may have been folded into it */
    micros shown_since;
    int variants;
    bool is_remnant; /* it is the beginning of the line that it replaced */
    bool lost_a_key; /* and just one character shorter */
    bool is_void;    /* it was only a step on the way to another line */
    bool was_given;  /* early, with this text */
};

/* One time that a matching line was seen. */
struct glimpse {
    uint64_t place; /* the id of its first row */
    micros time;
    uint64_t bytes;
    enum line_fate fate; /* LINE_STANDING when the recording ends on it */
};

struct hits;

typedef void hit_reader(void *user, const struct hit *hit);

struct hits *hits_new(hit_reader *read, void *user);

/* Accepts NULL. */
void hits_free(struct hits *hits);

/* Hands over those that wait now, and not again, except for any at this place. */
void hits_give_early(struct hits *hits, uint64_t unfinished_place);

/* Hands over those that still wait, forgets all, and returns how many there were. */
uint64_t hits_finish(struct hits *hits);

/* Returns the hit if it wants the line's context, which the caller then puts in; else NULL. */
struct hit *hits_note(struct hits *hits, const struct buf *text, struct glimpse glimpse);

#endif
