/*
 * The secret values that were found, and the search for pieces of them elsewhere.
 *
 * A piece is masked if it has 8 bytes of a generated value. Of a value made of words it takes 12
 * bytes, or the whole value if that has 8 or more. A single word, a number and a path are never
 * looked for.
 */
#ifndef REPLAY_REDACT_SECRETS_H
#define REPLAY_REDACT_SECRETS_H

#include "replay/pattern.h"
#include "replay/redact/findings.h"

enum { SHORTEST_PIECE = 8, MAX_SECRET_BYTES = 1000000 };

struct secret {
    struct finding finding; /* the first, but with the length of the longest */
    uint32_t start;         /* in the texts */
};

/* Zeroed is empty. */
struct secrets {
    struct secret *items; /* in the order in which they were found */
    size_t count, capacity;
    bool is_full; /* later values are neither listed nor looked for */

    struct buf texts; /* each between two NULs */
    struct map seen;
    uint32_t *pieces; /* a hash table of places in the texts */
    size_t piece_count, piece_capacity;
};

/* One that is typed, and so grows, stays one. */
void secrets_learn(struct secrets *secrets, struct finding finding, const char *text);

/* How many there are, with all the lines of a key as one. */
size_t secrets_total(const struct secrets *secrets);

/* The next piece to mask after the one in *piece, which starts out zeroed. They may overlap. */
bool secrets_next_piece(const struct secrets *secrets, const struct buf *text, struct span *piece);

void secrets_free(struct secrets *secrets);

#endif
