/*
 * Why a run failed: the blocks of its output that say so, likeliest first. docs/causes.md has the
 * method. A run that passed has none.
 */
#ifndef REPLAY_CAUSE_CAUSES_H
#define REPLAY_CAUSE_CAUSES_H

#include "replay/cause/cause.h"

struct cause_plan {
    struct range range;
    size_t command;   /* the number of the only one to judge, or 0 */
    const char *good; /* a RECORDING that passed; NULL for the one that the store has, if any */
};

#define WHOLE_RUN ((struct cause_plan){.range.to = MOMENT_END})

/*
 * The analysis has ended, and the recording can be read again. The lines are as masked as its
 * masked players show them. Free the causes even if this fails.
 */
bool causes_find(struct causes *causes, struct recording *recording,
                 const struct analysis *analysis, const struct cause_plan *plan, struct error *err);

#endif
