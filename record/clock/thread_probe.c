#include "record/clock/thread_probe.h"

#include <unistd.h>

#include "formats/base/mem.h"
#include "formats/os/os.h"

static void probe_thread(struct thread thread, struct thread_probe *probe)
{
    struct thread_sleep sleep = os_thread_sleep(thread);
    uint64_t id = (uint64_t)thread.id << 32 ^ sleep.stamp;
    probe->fingerprint += id;
    probe->any_runs |= sleep.phase == THREAD_AWAKE;
    probe->may_wake_unseen |= sleep.phase != THREAD_AWAKE && !sleep.stamp;
    if (sleep.phase != THREAD_ASLEEP)
        return;
    unsigned doing = os_thread_state(thread);
    bool is_unexplained = doing & THREAD_WORKS && !sleep.is_timed;
    bool has_room = probe->alarm_count < MAX_ALARMS;
    probe->may_wake_unseen |=
        doing & (THREAD_HIDDEN | THREAD_AWAITS_OUTSIDE) || is_unexplained || !has_room;
    if (sleep.is_timed && has_room)
        probe->alarms[probe->alarm_count++] = (struct alarm){id, sleep.length, sleep.is_remainder};
}

static void probe_process(struct thread thread, struct thread_probe *probe)
{
    struct os_ids *threads = os_list_threads(thread.process);
    probe->any_runs |= !threads;
    while (!probe->any_runs && os_ids_next(threads, &thread.id))
        probe_thread(thread, probe);
    os_ids_close(threads);
}

void thread_probe_read(const struct child *child, struct thread_probe *probe)
{
    struct stat terminal;
    struct os_ids *processes = fstat(child->slave, &terminal) == 0 ? os_list_processes() : NULL;
    *probe = (struct thread_probe){0};
    for (pid_t pid; !probe->any_runs && os_ids_next(processes, &pid);)
        if (getsid(pid) == child->pid)
            probe_process((struct thread){pid, 0, terminal.st_rdev, child->pid, true}, probe);
    os_ids_close(processes);
    /* Not even the command was found: there is no list, or it is of another namespace. */
    probe->may_wake_unseen |= !probe->any_runs && !probe->fingerprint;
}

/* A sleep that a program computes from its own clock can be this much shorter than intended. */
#define ROUNDING (2 * MILLISECOND)
/* A sleep that is this late was misread, and is no longer waited for. */
#define OVERDUE (2 * SECOND)

/* Guesses the intended length: the roundest number in the range. */
static micros roundest_between(micros low, micros high)
{
    static const micros steps[] = {1000, 100, 50, 10};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        micros step = steps[i] * MILLISECOND;
        micros rounded = (low + step - 1) / step * step;
        if (rounded <= high)
            return rounded;
    }
    return low;
}

static struct known_alarm learn(struct alarm alarm, micros now, micros since, micros unseen_since)
{
    micros real = monotonic_now();
    micros doubt = ROUNDING + (alarm.is_remainder ? real - since : 0);
    micros length = roundest_between(alarm.length, alarm.length + doubt);
    micros earliest = (alarm.is_remainder ? since : unseen_since) + alarm.length;
    return (struct known_alarm){alarm.id, length, now + length, since + alarm.length, earliest};
}

void alarms_update(struct alarms *alarms, const struct thread_probe *probe, micros now, micros real,
                   micros since)
{
    struct alarms before = *alarms;
    alarms->updated_at = real;
    alarms->count = probe->alarm_count;
    for (int i = 0; i < alarms->count; i++) {
        int known = 0;
        while (known < before.count && before.items[known].id != probe->alarms[i].id)
            known++;
        struct known_alarm *alarm = &alarms->items[i];
        *alarm = known < before.count ? before.items[known]
                                      : learn(probe->alarms[i], now, since, before.updated_at);
        if (monotonic_now() - OVERDUE > alarm->rings)
            *alarm = (struct known_alarm){alarm->id, NEVER, NEVER, NEVER, NEVER};
    }
}

micros alarms_first_due(const struct alarms *alarms, micros rung_by)
{
    micros first = NEVER;
    for (int i = 0; i < alarms->count; i++)
        if (alarms->items[i].earliest <= rung_by)
            first = MIN(first, alarms->items[i].due);
    return first;
}

micros alarms_first_ring(const struct alarms *alarms)
{
    micros first = NEVER;
    for (int i = 0; i < alarms->count; i++)
        first = MIN(first, alarms->items[i].rings);
    return first;
}

micros alarms_shortest(const struct alarms *alarms)
{
    micros shortest = NEVER;
    for (int i = 0; i < alarms->count; i++)
        shortest = MIN(shortest, alarms->items[i].length);
    return shortest;
}

void alarms_bring_forward(struct alarms *alarms, micros by)
{
    for (int i = 0; i < alarms->count; i++)
        if (alarms->items[i].due != NEVER)
            alarms->items[i].due -= by;
}
