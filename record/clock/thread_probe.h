/* What the kernel knows of all of a session's threads: whether they sleep, and until when. */
#ifndef RECORD_CLOCK_THREAD_PROBE_H
#define RECORD_CLOCK_THREAD_PROBE_H

#include "record/session/child.h"

enum { MAX_ALARMS = 32 };

/* A sleep with a time limit. */
struct alarm {
    uint64_t id; /* of the thread and of this one sleep */
    micros length;
    bool is_remainder; /* only its end is known, so the length is what is left of it now */
};

struct thread_probe {
    bool any_runs;
    bool may_wake_unseen; /* one waits for the outside world, or cannot be looked at */
    uint64_t fingerprint; /* changes whenever one has run */
    struct alarm alarms[MAX_ALARMS];
    int alarm_count;
};

void thread_probe_read(const struct child *child, struct thread_probe *thread_probe);

#endif
