/*
 * Removes from a line what varies between equal runs: times, durations, temporary paths, addresses.
 */
#ifndef REPLAY_QUERY_LINE_NORMALIZER_H
#define REPLAY_QUERY_LINE_NORMALIZER_H

#include "formats/base/buf.h"

struct line_normalizer;

struct line_normalizer *line_normalizer_new(void);
void line_normalizer_free(struct line_normalizer *normalizer);

/* No hash depends on the line's spacing. */
struct normalized_line {
    uint64_t hash;       /* of the line without those */
    uint64_t exact_hash; /* of all of it */
    bool has_rate;       /* so it is progress, and its count is not compared */

    /*
     * A share, such as 40% or (4/10), may be a result or progress. One line is not enough to tell.
     */
    double share;                 /* its first, from 0 to 1; below 0 if it has none */
    uint64_t hash_without_shares; /* if it has one */
    bool counts_steps;            /* it stands in brackets at an end of the line */
};

struct normalized_line line_normalizer_read(struct line_normalizer *normalizer, const char *text,
                                            size_t length);

#endif
