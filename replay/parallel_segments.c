#include "replay/parallel_segments.h"

#include <stdlib.h>

#include "formats/base/thread_pool.h"

struct parallel_pass {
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
    const struct parallel_pass *pass = user;
    struct worker *worker = mem_alloc(1, sizeof *worker);
    worker->job = pass->job;
    player_open(&worker->player, pass->recording,
                PLAYER_WORKER | (pass->job->is_masked ? PLAYER_MASKED : 0));
    worker->state = pass->job->start_worker(pass->job->user, &worker->player);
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
    const struct parallel_pass *pass = user;
    return pass->job->take(pass->job->user, segment, result, err);
}

bool parallel_run(struct recording *recording, size_t first, size_t end,
                  const struct segment_job *job, struct error *err)
{
    struct parallel_pass pass = {recording, job};
    return thread_pool_run(first, end,
                           &(struct pool_work){&pass, start_worker, end_worker, work, take}, err);
}
