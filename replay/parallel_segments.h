/* A crew (see thread_pool.h) for the indexed stretches of a recording, with a player for each
 * helper. */
#ifndef REPLAY_PARALLEL_SEGMENTS_H
#define REPLAY_PARALLEL_SEGMENTS_H

#include "replay/player.h"

struct stretch_job {
    void *user;
    bool is_masked;

    void *(*start_helper)(void *user, struct player *player);
    void (*end_helper)(void *helper);

    /* The helper's player stands at the start of the stretch. False gives it up. */
    bool (*work)(void *helper, struct buf *result, size_t limit);

    bool (*take)(void *user, size_t stretch, const struct buf *result, struct error *err);
};

/* The index must not grow meanwhile. */
bool parallel_run(struct recording *recording, size_t first, size_t end,
                  const struct stretch_job *job, struct error *err);

#endif
