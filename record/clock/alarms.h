/* The sleeps of a session's threads, each with the steady time at which it ends. */
#ifndef RECORD_CLOCK_ALARMS_H
#define RECORD_CLOCK_ALARMS_H

#include "record/clock/thread_probe.h"

struct known_alarm {
    uint64_t id;
    micros length;
    micros due;      /* steady */
    micros rings;    /* monotonic: when to look for it */
    micros earliest; /* monotonic: it may have begun unseen, while another thread ran */
};

struct alarms {
    struct known_alarm items[MAX_ALARMS];
    int count;
    micros updated_at; /* monotonic: any other sleep began after this */
};

/* New ones began at the steady time `now`. The look was at `real`, the one before at `since`. */
void alarms_update(struct alarms *alarms, const struct thread_probe *thread_probe, micros now,
                   micros real, micros since);

/* When the first is due, of those that can have rung by a monotonic time; or NEVER. */
micros alarms_first_due(const struct alarms *alarms, micros rung_by);
micros alarms_first_ring(const struct alarms *alarms);
micros alarms_shortest(const struct alarms *alarms);

/* For a steady clock that is set back. */
void alarms_bring_forward(struct alarms *alarms, micros by);

#endif
