#include "formats/base/thread_pool.h"

#include <stdlib.h>

#include "formats/base/thread.h"
#include "formats/os/os.h"

enum { MAX_HELPERS = 8, ALL_RESULTS = 12000000 };

struct slot {
    struct buf result;
    bool is_done, is_good;
};

struct helper {
    struct crew *crew;
    void *state;
    pthread_t thread;
};

/* Item N has slot N % slot_count from when it is handed out until it is taken. */
struct crew {
    const struct crew_job *job;
    struct helper helpers[MAX_HELPERS];
    size_t helper_count;
    struct slot slots[2 * MAX_HELPERS];
    size_t slot_count;
    size_t handed_out, taken, end;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static void *help(void *user)
{
    struct helper *helper = user;
    struct crew *crew = helper->crew;
    pthread_mutex_lock(&crew->lock);
    while (crew->handed_out < crew->end) {
        if (crew->handed_out - crew->taken == crew->slot_count) {
            pthread_cond_wait(&crew->changed, &crew->lock);
            continue;
        }
        size_t item = crew->handed_out++;
        struct slot *slot = &crew->slots[item % crew->slot_count];
        pthread_mutex_unlock(&crew->lock);
        slot->result.length = 0;
        slot->is_good =
            crew->job->work(helper->state, item, &slot->result, ALL_RESULTS / crew->slot_count);
        pthread_mutex_lock(&crew->lock);
        slot->is_done = true;
        pthread_cond_broadcast(&crew->changed);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void start_helpers(struct crew *crew, size_t wanted)
{
    for (; crew->helper_count < wanted; crew->helper_count++) {
        struct helper *helper = &crew->helpers[crew->helper_count];
        helper->crew = crew;
        helper->state = crew->job->start_helper(crew->job->user);
        if (!thread_start(&helper->thread, help, helper)) {
            crew->job->end_helper(helper->state);
            return;
        }
    }
}

static bool take_next(struct crew *crew, struct error *err)
{
    struct slot *slot = &crew->slots[crew->taken % crew->slot_count];
    pthread_mutex_lock(&crew->lock);
    while (crew->helper_count > 0 && !slot->is_done)
        pthread_cond_wait(&crew->changed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    bool ok =
        crew->job->take(crew->job->user, crew->taken, slot->is_good ? &slot->result : NULL, err);
    pthread_mutex_lock(&crew->lock);
    slot->is_done = false;
    crew->taken++;
    if (!ok)
        crew->end = crew->handed_out;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    return ok;
}

bool crew_run(size_t first, size_t end, const struct crew_job *job, struct error *err)
{
    size_t wanted = LESSER((size_t)LESSER(os_core_count(), MAX_HELPERS), end - first);
    struct crew *crew = mem_alloc(1, sizeof *crew);
    *crew = (struct crew){
        .job = job, .slot_count = wanted + 2, .handed_out = first, .taken = first, .end = end};
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->changed, NULL);
    start_helpers(crew, wanted > 1 ? wanted : 0);
    bool ok = true;
    while (ok && crew->taken < end)
        ok = take_next(crew, err);
    for (size_t i = 0; i < crew->helper_count; i++) {
        pthread_join(crew->helpers[i].thread, NULL);
        job->end_helper(crew->helpers[i].state);
    }
    for (size_t i = 0; i < crew->slot_count; i++)
        buf_free(&crew->slots[i].result);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
    return ok;
}
