/* Keeps the store within its bounds. */
#ifndef FORMATS_STORE_PRUNE_H
#define FORMATS_STORE_PRUNE_H

#include "formats/store/store.h"

struct store_limits {
    micros age; /* 0 means no bound, in both */
    int64_t bytes;
    size_t kept_at_any_age; /* how many of the newest runs */
};

/* From $TTYREEL_KEEP_DAYS and $TTYREEL_KEEP_SIZE. */
bool store_read_limits(struct store_limits *limits, struct error *err);

/*
 * Removes indexes and then runs, oldest first, and reports each run. A run that is live,
 * or ended under a day ago, keeps both.
 */
void store_prune(const struct store_limits *limits);

/* Removes only indexes, and not that of this recording, which is given by its real path. */
void store_prune_indexes(const struct store_limits *limits, const char *spared);

#endif
