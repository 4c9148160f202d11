/* Counts the changes that a person would see. Repainting the same screen does not count. */
#ifndef RECORD_SESSION_REVISION_H
#define RECORD_SESSION_REVISION_H

#include "replay/term/screen.h"

/* Zeroed is at the start. */
struct revision {
    uint64_t count;
    micros changed_at; /* monotonic */
    uint64_t hash;
    bool may_be_stale; /* set it after writing to the terminal */
    micros next_check;
};

void revision_update(struct revision *revision, const struct screen *screen);

/* The same, but so seldom that a flood of output is not slowed. Returns when to call again. */
micros revision_follow(struct revision *revision, const struct screen *screen);

#endif
