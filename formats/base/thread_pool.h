/*
 * Works through numbered items on all cores, and hands their results over in order.
 *
 * A worker may give an item up: it fails, its result grows too large, or there are no
 * threads. Whoever takes the results then goes through that item itself.
 */
#ifndef FORMATS_BASE_THREAD_POOL_H
#define FORMATS_BASE_THREAD_POOL_H

#include <pthread.h>
#include <stdbool.h>

#include "formats/base/buf.h"

/* Helper threads. Work must never depend on getting one. */

/* The thread has a small stack and takes no signals. False if the system gives none. */
bool thread_start(pthread_t *thread, void *(*run)(void *user), void *user);

struct pool_work {
    void *user;

    /* On the caller's thread. A worker's state is used by one thread at a time. */
    void *(*start_worker)(void *user);
    void (*end_worker)(void *worker);

    /* False gives the item up. */
    bool (*work)(void *worker, size_t item, struct buf *result, size_t limit);

    /* On the caller's thread. The result is NULL for an item that was given up. */
    bool (*take)(void *user, size_t item, const struct buf *result, struct error *err);
};

/* Stops at the first `take` that fails. */
bool thread_pool_run(size_t first, size_t end, const struct pool_work *job, struct error *err);

#endif
