#include "formats/base/thread_pool.h"

#include <signal.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/os/os.h"
#include "formats/os/thread_locale.h"

enum { STACK_BYTES = 1 << 19, ALL_RESULTS = 12000000, MIN_RESULT_LIMIT = 1200000 };

struct thread_entry {
    void *(*run)(void *user);
    void *user;
    struct message_sink sink;
    locale_t locale;
};

static void *enter_thread(void *user)
{
    struct thread_entry entry = *(struct thread_entry *)user;
    free(user);
    message_sink = entry.sink;
    uselocale(entry.locale);
    return entry.run(entry.user);
}

bool thread_start(pthread_t *thread, void *(*run)(void *user), void *user)
{
    struct thread_entry *entry = mem_alloc(1, sizeof *entry);
    *entry = (struct thread_entry){run, user, message_sink, uselocale(NULL)};
    pthread_attr_t attributes;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, &attributes, enter_thread, entry) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (!started)
        free(entry);
    return started;
}

enum item_state { ITEM_WAITING, ITEM_RUNNING, ITEM_DONE };

struct worker {
    struct thread_pool *pool;
    void *state;
    pthread_t thread;
};

struct thread_pool {
    struct pool_plan plan;
    struct worker *workers;
    int thread_count;
    void *caller_state;
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t work_arrived, work_done;
    enum item_state *states;
    size_t taken, submitted;
    bool is_closing;
};

/* Does the oldest waiting item, if there is one. Called and returns with the lock held. */
static bool work_once(struct thread_pool *pool, void *worker)
{
    for (size_t item = pool->taken; item < pool->submitted; item++) {
        enum item_state *state = &pool->states[item % pool->plan.slots];
        if (*state != ITEM_WAITING)
            continue;
        *state = ITEM_RUNNING;
        pthread_mutex_unlock(&pool->lock);
        pool->plan.work(pool->plan.user, worker, item);
        pthread_mutex_lock(&pool->lock);
        *state = ITEM_DONE;
        pthread_cond_signal(&pool->work_done);
        return true;
    }
    return false;
}

static void *run_worker(void *user)
{
    struct worker *worker = user;
    struct thread_pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing)
        if (!work_once(pool, worker->state))
            pthread_cond_wait(&pool->work_arrived, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct thread_pool *thread_pool_new(struct pool_plan plan)
{
    struct thread_pool *pool = mem_alloc(1, sizeof *pool);
    pool->plan = plan;
    pool->workers = mem_alloc(plan.threads, sizeof *pool->workers);
    pool->states = mem_alloc(plan.slots, sizeof *pool->states);
    pool->caller_state = plan.caller_works ? plan.start_worker(plan.user) : NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_arrived, NULL);
    pthread_cond_init(&pool->work_done, NULL);
    for (; pool->thread_count < plan.threads; pool->thread_count++) {
        struct worker *worker = &pool->workers[pool->thread_count];
        *worker = (struct worker){pool, .state = plan.start_worker(plan.user)};
        if (!thread_start(&worker->thread, run_worker, worker)) {
            plan.end_worker(worker->state);
            break;
        }
    }
    return pool;
}

void thread_pool_free(struct thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->work_arrived);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->workers[i].thread, NULL);
        pool->plan.end_worker(pool->workers[i].state);
    }
    if (pool->caller_state)
        pool->plan.end_worker(pool->caller_state);
    pthread_cond_destroy(&pool->work_arrived);
    pthread_cond_destroy(&pool->work_done);
    pthread_mutex_destroy(&pool->lock);
    free(pool->workers);
    free(pool->states);
    free(pool);
}

void thread_pool_submit(struct thread_pool *pool, bool runs_now)
{
    if (runs_now)
        pool->plan.work(pool->plan.user, pool->caller_state, pool->submitted);
    pthread_mutex_lock(&pool->lock);
    pool->states[pool->submitted++ % pool->plan.slots] = runs_now ? ITEM_DONE : ITEM_WAITING;
    if (!runs_now)
        pthread_cond_signal(&pool->work_arrived);
    pthread_mutex_unlock(&pool->lock);
}

void thread_pool_take(struct thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->states[pool->taken % pool->plan.slots] != ITEM_DONE)
        if (!pool->caller_state || !work_once(pool, pool->caller_state))
            pthread_cond_wait(&pool->work_done, &pool->lock);
    pool->taken++;
    pthread_mutex_unlock(&pool->lock);
}

struct pool_loop {
    const struct pool_work *job;
    size_t first, slots;
    struct pool_result {
        struct buf bytes;
        bool is_good;
    } * results;
};

static void *start_loop_worker(void *user)
{
    const struct pool_loop *loop = user;
    return loop->job->start_worker(loop->job->user);
}

static void work_in_loop(void *user, void *worker, size_t item)
{
    const struct pool_loop *loop = user;
    struct pool_result *result = &loop->results[item % loop->slots];
    result->bytes.length = 0;
    result->is_good = loop->job->work(worker, loop->first + item, &result->bytes,
                                      MAX(ALL_RESULTS / loop->slots, MIN_RESULT_LIMIT));
}

bool thread_pool_run(size_t first, size_t end, const struct pool_work *job, struct error *err)
{
    int threads = (int)MIN((size_t)os_core_count(), end - first);
    struct pool_loop loop = {job, first, threads + 2, mem_alloc(threads + 2, sizeof *loop.results)};
    struct thread_pool *pool =
        thread_pool_new((struct pool_plan){threads > 1 ? threads : 0, loop.slots, false, &loop,
                                           start_loop_worker, job->end_worker, work_in_loop});
    bool ok = true;
    for (size_t item = 0; ok && first + item < end; item++) {
        while (pool->thread_count > 0 && pool->submitted < MIN(item + loop.slots, end - first))
            thread_pool_submit(pool, false);
        if (pool->thread_count > 0)
            thread_pool_take(pool);
        const struct pool_result *result = &loop.results[item % loop.slots];
        ok = job->take(job->user, first + item, result->is_good ? &result->bytes : NULL, err);
    }
    thread_pool_free(pool);
    for (size_t i = 0; i < loop.slots; i++)
        buf_free(&loop.results[i].bytes);
    free(loop.results);
    return ok;
}
