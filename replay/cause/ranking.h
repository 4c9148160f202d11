/* Ranks the blocks of some output, and folds those that tell of one failure. */
#ifndef REPLAY_CAUSE_RANKING_H
#define REPLAY_CAUSE_RANKING_H

#include "replay/cause/blocks.h"
#include "replay/cause/scores.h"

enum { MAX_CAUSES = 50 };

/* A block, and those that repeat it or follow from it. */
struct candidate {
    struct block block;
    struct block *followers;
    size_t follower_count, follower_capacity;
    int repeats; /* followers with the same message */
};

/* Zeroed is empty. */
struct ranking {
    struct candidate *items; /* likeliest first */
    size_t count, capacity;
};

void ranking_make(struct ranking *ranking, const struct judged_output *output);
void ranking_free(struct ranking *ranking);

#endif
