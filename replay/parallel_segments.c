#include "replay/parallel_segments.h"

#include <stdlib.h>

#include "formats/base/thread_pool.h"

struct task {
    struct recording *recording;
    const struct segment_job *job;
};

struct worker {
    const struct segment_job *job;
    struct player player;
    void *state;
};

static void *start_worker(void *user)
{
    const struct task *task = user;
    struct worker *worker = mem_alloc(1, sizeof *worker);
    worker->job = task->job;
    player_open(&worker->player, task->recording,
                PLAYER_WORKER | (task->job->is_masked ? PLAYER_MASKED : 0));
    worker->state = task->job->start_worker(task->job->user, &worker->player);
    return worker;
}

static void end_worker(void *user)
{
    struct worker *worker = user;
    worker->job->end_worker(worker->state);
    player_close(&worker->player);
    free(worker);
}

static bool work(void *user, size_t segment, struct buf *result, size_t limit)
{
    struct worker *worker = user;
    struct error ignored; /* the taker meets the same fault */
    if (worker->job->can_skip && worker->job->can_skip(worker->state, segment))
        return true;
    return player_jump(&worker->player, segment, &ignored) &&
           worker->job->work(worker->state, result, limit);
}

static bool take(void *user, size_t segment, const struct buf *result, struct error *err)
{
    const struct task *task = user;
    return task->job->take(task->job->user, segment, result, err);
}

bool parallel_run(struct recording *recording, size_t first, size_t end,
                  const struct segment_job *job, struct error *err)
{
    struct task task = {recording, job};
    return thread_pool_run(first, end,
                           &(struct pool_work){&task, start_worker, end_worker, work, take}, err);
}
