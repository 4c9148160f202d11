/* What the kernel knows of all of a session's threads: whether they sleep, and until when. */
#ifndef RECORD_CLOCK_THREAD_PROBE_H
#define RECORD_CLOCK_THREAD_PROBE_H

#include "record/session/child.h"

enum { MOST_ALARMS = 32 };

/* A sleep with a time limit. */
struct alarm {
    uint64_t id; /* of the thread and of this one sleep */
    micros length;
    bool is_remainder; /* only its end is known, so the length is what is left of it now */
};

struct sleepers {
    bool any_runs;
    bool may_wake_unseen; /* one waits for the outside world, or cannot be looked at */
    uint64_t fingerprint; /* changes whenever one has run */
    struct alarm alarms[MOST_ALARMS];
    int alarm_count;
};

void sleepers_probe(const struct child *child, struct sleepers *sleepers);

#endif
