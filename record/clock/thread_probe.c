#include "record/clock/thread_probe.h"

#include <unistd.h>

#include "formats/os/os.h"

static void probe_thread(struct thread thread, struct sleepers *sleepers)
{
    struct thread_sleep sleep = os_thread_sleep(thread);
    uint64_t id = (uint64_t)thread.id << 32 ^ sleep.stamp;
    sleepers->fingerprint += id;
    sleepers->any_runs |= sleep.phase == THREAD_AWAKE;
    sleepers->may_wake_unseen |= sleep.phase != THREAD_AWAKE && !sleep.stamp;
    if (sleep.phase != THREAD_ASLEEP)
        return;
    unsigned doing = os_thread_state(thread);
    bool is_unexplained = doing & THREAD_WORKS && !sleep.is_timed;
    bool has_room = sleepers->alarm_count < MOST_ALARMS;
    sleepers->may_wake_unseen |=
        doing & (THREAD_HIDDEN | THREAD_AWAITS_OUTSIDE) || is_unexplained || !has_room;
    if (sleep.is_timed && has_room)
        sleepers->alarms[sleepers->alarm_count++] =
            (struct alarm){id, sleep.length, sleep.is_remainder};
}

static void probe_process(struct thread thread, struct sleepers *sleepers)
{
    struct os_ids *threads = os_list_threads(thread.process);
    sleepers->any_runs |= !threads;
    while (!sleepers->any_runs && os_ids_next(threads, &thread.id))
        probe_thread(thread, sleepers);
    os_ids_close(threads);
}

void sleepers_probe(const struct child *child, struct sleepers *sleepers)
{
    struct stat terminal;
    struct os_ids *processes = fstat(child->slave, &terminal) == 0 ? os_list_processes() : NULL;
    *sleepers = (struct sleepers){0};
    for (pid_t pid; !sleepers->any_runs && os_ids_next(processes, &pid);)
        if (getsid(pid) == child->pid)
            probe_process((struct thread){pid, 0, terminal.st_rdev, child->pid, true}, sleepers);
    os_ids_close(processes);
    /* Not even the command was found: there is no list, or it is of another namespace. */
    sleepers->may_wake_unseen |= !sleepers->any_runs && !sleepers->fingerprint;
}
