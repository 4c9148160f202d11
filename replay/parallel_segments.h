/* Runs a function on the indexed segments of a recording, with a player for each worker thread. */
#ifndef REPLAY_PARALLEL_SEGMENTS_H
#define REPLAY_PARALLEL_SEGMENTS_H

#include "replay/player.h"

struct segment_job {
    void *user;
    bool is_masked;

    void *(*start_worker)(void *user, struct player *player);
    void (*end_worker)(void *worker);

    /* Optional. If true, the segment is not played, and its result is empty. */
    bool (*can_skip)(void *worker, size_t segment);

    /* The worker's player is at the start of the segment. On false, `take` gets no result. */
    bool (*work)(void *worker, struct buf *result, size_t limit);

    bool (*take)(void *user, size_t segment, const struct buf *result, struct error *err);
};

/* The index must not grow meanwhile. */
bool parallel_run(struct recording *recording, size_t first, size_t end,
                  const struct segment_job *job, struct error *err);

#endif
