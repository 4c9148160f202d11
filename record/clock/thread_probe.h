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

void thread_probe_read(const struct child *child, struct thread_probe *probe);

/* The sleeps of a session's threads, each with the steady time at which it ends. */

struct known_alarm {
    uint64_t id;
    micros length;
    micros due;      /* steady */
    micros rings;    /* monotonic: when it is expected to end */
    micros earliest; /* monotonic: it may have begun unseen, while another thread ran */
};

struct alarms {
    struct known_alarm items[MAX_ALARMS];
    int count;
    micros updated_at; /* monotonic: any other sleep began after this */
};

/*
 * Sleeps that are new began at the steady time `now`. This probe was at `real`, the last at
 * `since`.
 */
void alarms_update(struct alarms *alarms, const struct thread_probe *probe, micros now, micros real,
                   micros since);

/* The steady time of the first sleep that can have ended by a monotonic time; or NEVER. */
micros alarms_first_due(const struct alarms *alarms, micros rung_by);
micros alarms_first_ring(const struct alarms *alarms);
micros alarms_shortest(const struct alarms *alarms);

/* For a steady clock that is set back. */
void alarms_bring_forward(struct alarms *alarms, micros by);

#endif
