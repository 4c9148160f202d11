/*
 * Works through numbered items on all cores, and hands their results over in order.
 *
 * A helper may give an item up: it fails, its result grows too large, or there are no
 * threads. Whoever takes the results then goes through that item itself.
 */
#ifndef FORMATS_BASE_THREAD_POOL_H
#define FORMATS_BASE_THREAD_POOL_H

#include "formats/base/buf.h"

struct crew_job {
    void *user;

    /* On the caller's thread. A helper's state is used by one thread at a time. */
    void *(*start_helper)(void *user);
    void (*end_helper)(void *helper);

    /* False gives the item up. */
    bool (*work)(void *helper, size_t item, struct buf *result, size_t limit);

    /* On the caller's thread. The result is NULL for an item that was given up. */
    bool (*take)(void *user, size_t item, const struct buf *result, struct error *err);
};

/* Stops at the first `take` that fails. */
bool crew_run(size_t first, size_t end, const struct crew_job *job, struct error *err);

#endif
