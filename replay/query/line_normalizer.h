/* What differs between two runs that did the same: times, durations, temporary paths, addresses. */
#ifndef REPLAY_QUERY_LINE_NORMALIZER_H
#define REPLAY_QUERY_LINE_NORMALIZER_H

#include "formats/base/buf.h"

struct steadier;

struct steadier *steadier_new(void);
void steadier_free(struct steadier *steadier);

/* No hash depends on the line's spacing. */
struct steady_line {
    uint64_t hash;       /* of the line without those */
    uint64_t exact_hash; /* of all of it */
    bool has_rate;       /* so how often it comes says nothing */

    /* A share, such as 40% or (4/10), may be a result or only progress: the line cannot tell. */
    double share;                 /* its first, from 0 to 1; below 0 if it has none */
    uint64_t hash_without_shares; /* if it has one */
    bool counts_steps;            /* it stands in brackets at an end of the line */
};

struct steady_line steadier_read(struct steadier *steadier, const char *text, size_t length);

#endif
