/* What differs between two runs that did the same: times, durations, temporary paths, addresses. */
#ifndef REPLAY_QUERY_VOLATILE_H
#define REPLAY_QUERY_VOLATILE_H

#include "formats/base/buf.h"

struct steadier;

struct steadier *steadier_new(void);
void steadier_free(struct steadier *steadier);

struct steady_line {
    uint64_t hash;    /* of the line without those, and whatever its spacing */
    bool is_progress; /* it has a share or a rate, so how often it comes says nothing */
};

struct steady_line steadier_read(struct steadier *steadier, const char *text, size_t length);

#endif
