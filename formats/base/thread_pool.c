#include "formats/base/thread_pool.h"

#include <signal.h>
#include <stdlib.h>

#include "formats/os/os.h"

enum { STACK_BYTES = 1 << 19 };

bool thread_start(pthread_t *thread, void *(*run)(void *user), void *user)
{
    pthread_attr_t attributes;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, &attributes, run, user) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

enum { MAX_WORKERS = 8, ALL_RESULTS = 12000000 };

struct slot {
    struct buf result;
    bool is_done, is_good;
};

struct worker {
    struct pool *pool;
    void *state;
    pthread_t thread;
};

/* Item N has slot N % slot_count from when it is handed out until it is taken. */
struct pool {
    const struct pool_work *job;
    struct worker workers[MAX_WORKERS];
    size_t worker_count;
    struct slot slots[2 * MAX_WORKERS];
    size_t slot_count;
    size_t handed_out, taken, end;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static void *help(void *user)
{
    struct worker *worker = user;
    struct pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    while (pool->handed_out < pool->end) {
        if (pool->handed_out - pool->taken == pool->slot_count) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        size_t item = pool->handed_out++;
        struct slot *slot = &pool->slots[item % pool->slot_count];
        pthread_mutex_unlock(&pool->lock);
        slot->result.length = 0;
        slot->is_good =
            pool->job->work(worker->state, item, &slot->result, ALL_RESULTS / pool->slot_count);
        pthread_mutex_lock(&pool->lock);
        slot->is_done = true;
        pthread_cond_broadcast(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start_workers(struct pool *pool, size_t wanted)
{
    for (; pool->worker_count < wanted; pool->worker_count++) {
        struct worker *worker = &pool->workers[pool->worker_count];
        worker->pool = pool;
        worker->state = pool->job->start_worker(pool->job->user);
        if (!thread_start(&worker->thread, help, worker)) {
            pool->job->end_worker(worker->state);
            return;
        }
    }
}

static bool take_next(struct pool *pool, struct error *err)
{
    struct slot *slot = &pool->slots[pool->taken % pool->slot_count];
    pthread_mutex_lock(&pool->lock);
    while (pool->worker_count > 0 && !slot->is_done)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    bool ok =
        pool->job->take(pool->job->user, pool->taken, slot->is_good ? &slot->result : NULL, err);
    pthread_mutex_lock(&pool->lock);
    slot->is_done = false;
    pool->taken++;
    if (!ok)
        pool->end = pool->handed_out;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return ok;
}

bool thread_pool_run(size_t first, size_t end, const struct pool_work *job, struct error *err)
{
    size_t wanted = MIN((size_t)MIN(os_core_count(), MAX_WORKERS), end - first);
    struct pool *pool = mem_alloc(1, sizeof *pool);
    *pool = (struct pool){
        .job = job, .slot_count = wanted + 2, .handed_out = first, .taken = first, .end = end};
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    start_workers(pool, wanted > 1 ? wanted : 0);
    bool ok = true;
    while (ok && pool->taken < end)
        ok = take_next(pool, err);
    for (size_t i = 0; i < pool->worker_count; i++) {
        pthread_join(pool->workers[i].thread, NULL);
        job->end_worker(pool->workers[i].state);
    }
    for (size_t i = 0; i < pool->slot_count; i++)
        buf_free(&pool->slots[i].result);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
    return ok;
}
