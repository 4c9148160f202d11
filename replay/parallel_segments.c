#include "replay/parallel_segments.h"

#include <stdlib.h>

#include "formats/base/thread_pool.h"

struct task {
    struct recording *recording;
    const struct stretch_job *job;
};

struct helper {
    const struct stretch_job *job;
    struct player player;
    void *state;
};

static void *start_helper(void *user)
{
    const struct task *task = user;
    struct helper *helper = mem_alloc(1, sizeof *helper);
    helper->job = task->job;
    player_open(&helper->player, task->recording,
                PLAYER_HELPER | (task->job->is_masked ? PLAYER_MASKED : 0));
    helper->state = task->job->start_helper(task->job->user, &helper->player);
    return helper;
}

static void end_helper(void *user)
{
    struct helper *helper = user;
    helper->job->end_helper(helper->state);
    player_close(&helper->player);
    free(helper);
}

static bool work(void *user, size_t stretch, struct buf *result, size_t limit)
{
    struct helper *helper = user;
    struct error ignored; /* the taker meets the same fault */
    return player_jump(&helper->player, stretch, &ignored) &&
           helper->job->work(helper->state, result, limit);
}

static bool take(void *user, size_t stretch, const struct buf *result, struct error *err)
{
    const struct task *task = user;
    return task->job->take(task->job->user, stretch, result, err);
}

bool parallel_run(struct recording *recording, size_t first, size_t end,
                  const struct stretch_job *job, struct error *err)
{
    struct task task = {recording, job};
    return crew_run(first, end, &(struct crew_job){&task, start_helper, end_helper, work, take},
                    err);
}
