/*
 * The matching lines of a search, in the order in which they were printed.
 *
 * A line that is printed twice is two hits. A line that is typed, that spins or counts in place, or
 * that is erased and painted again, is one hit. Hits are held in a window of bounded size until
 * such changes are over.
 */
#ifndef REPLAY_QUERY_HITS_H
#define REPLAY_QUERY_HITS_H

#include "replay/term/line_watch.h"

/* Hits are looked up by the id of their first row, and once erased also by their text. */
enum hit_key { BY_ROW_ID, BY_ERASED_TEXT, HIT_KEYS };

struct hit {
    struct buf text;
    micros first, last;
    long log_line;
    uint64_t bytes;           /* of output, when it was first seen */
    bool needs_bytes;         /* the screen at time `first` no longer shows it */
    struct buf before, after; /* context: lines that each end with a newline */
    bool context_is_final;

    int lines_owed; /* of `after`, which come by hits_add_context; below 0 while its own is next */

    uint64_t hash;
    uint64_t keys[HIT_KEYS], next[HIT_KEYS]; /* in each table: its key, or 0, and the next hit */
    uint64_t row_id;                         /* where it was last seen */
    micros erased_at;
    uint64_t shown_hash; /* of what its place shows now, which may have been folded into it */
    micros shown_since;
    int variants;
    bool is_remnant; /* it is the beginning of the line that it replaced */
    bool lost_a_key; /* and just one character shorter */
    bool is_void;    /* it was only a step on the way to another line */
    bool was_given;  /* early, with this text */
};

/* One time that a matching line was seen. */
struct occurrence {
    uint64_t row_id; /* the id of its first row */
    micros time, written;
    long log_line;
    uint64_t bytes;
    bool has_changed;                /* since it was last seen */
    enum line_end_reason end_reason; /* LINE_STANDING when the recording ends on it */
};

struct hits;

typedef void hit_reader(void *user, const struct hit *hit);

struct hits *hits_new(hit_reader *read, void *user);

/* Accepts NULL. */
void hits_free(struct hits *hits);

/*
 * Reports the waiting hits now, except any on the unfinished row. With `needs_context`, it stops at
 * the first whose context may still grow.
 */
void hits_give_early(struct hits *hits, uint64_t unfinished_row_id, bool needs_context);

/* Hands over those that still wait, forgets all, and returns how many there were. */
uint64_t hits_finish(struct hits *hits);

/* Returns the hit if it wants the line's context, which the caller then puts in; else NULL. */
struct hit *hits_note(struct hits *hits, const struct buf *text, struct occurrence occurrence);

/* A quicker way for a line that scrolls away as it was last noted. On false, use hits_note. */
bool hits_note_leaving(struct hits *hits, uint64_t row_id, micros time);

/* The hit that is at that place, if it wants its context; else NULL. */
struct hit *hits_wanting_context(struct hits *hits, uint64_t row_id);

/* The hit is scrolling away, and its context is to be the next `count` lines that do. */
void hits_owe_context(struct hits *hits, struct hit *hit, int count);
bool hits_are_owed_context(const struct hits *hits);
void hits_add_context(struct hits *hits, const struct buf *line);

#endif
