/*
 * Threads that work on numbered items, whose results are taken in order. No result depends on how
 * many threads the system gives, and the work is also done if it gives none.
 */
#ifndef FORMATS_BASE_THREAD_POOL_H
#define FORMATS_BASE_THREAD_POOL_H

#include <pthread.h>

#include "formats/base/buf.h"

/* The thread has a small stack and takes no signals. False if the system gives none. */
bool thread_start(pthread_t *thread, void *(*run)(void *user), void *user);

struct pool_plan {
    int threads;
    size_t slots;      /* how many items can be submitted and not yet taken */
    bool caller_works; /* while it waits for an item */
    void *user;
    /* Make and free the private state of one thread. Both run on the caller's thread. */
    void *(*start_worker)(void *user);
    void (*end_worker)(void *worker);
    /* The caller keeps the input and result of item N at index N % slots of its own array. */
    void (*work)(void *user, void *worker, size_t item);
};

struct thread_pool;

struct thread_pool *thread_pool_new(struct pool_plan plan);

/* Items that have not been started are dropped. */
void thread_pool_free(struct thread_pool *pool);

/* Adds the next item. With `runs_now`, a caller that works does it before this returns. */
void thread_pool_submit(struct thread_pool *pool, bool runs_now);

/* Waits until the oldest item is done, and removes it. */
void thread_pool_take(struct thread_pool *pool);

/* A loop over items on all cores, where each item gives a buffer of bytes. */
struct pool_work {
    void *user;
    void *(*start_worker)(void *user);
    void (*end_worker)(void *worker);
    /* False if it failed, or its result would be longer than `limit`. */
    bool (*work)(void *worker, size_t item, struct buf *result, size_t limit);
    /* Runs on the caller's thread, in order. If the result is NULL, it must do the item itself. */
    bool (*take)(void *user, size_t item, const struct buf *result, struct error *err);
};

/* Stops at the first `take` that fails. */
bool thread_pool_run(size_t first, size_t end, const struct pool_work *job, struct error *err);

#endif
