/*
 * Works through indexed stretches on all cores, and hands their results over in order.
 *
 * A helper may give a stretch up: it fails, its result grows too large, or there are no
 * threads. Whoever takes the results then goes through that stretch itself.
 */
#ifndef REPLAY_PARALLEL_H
#define REPLAY_PARALLEL_H

#include "replay/player.h"

struct stretch_job {
    void *user;
    bool is_masked;

    /* On the caller's thread. A helper's state is used by one thread at a time. */
    void *(*start_helper)(void *user, struct player *player);
    void (*end_helper)(void *helper);

    /* The helper's player stands at the start of the stretch. False gives it up. */
    bool (*work)(void *helper, struct buf *result, size_t limit);

    /* On the caller's thread. The result is NULL for a stretch that was given up. */
    bool (*take)(void *user, size_t stretch, const struct buf *result, struct error *err);
};

/* The index must not grow meanwhile. Stops at the first `take` that fails. */
bool parallel_run(struct recording *recording, size_t first, size_t end,
                  const struct stretch_job *job, struct error *err);

#endif
