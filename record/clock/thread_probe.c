#include "record/clock/thread_probe.h"

#include <unistd.h>

#include "formats/os/os.h"

static void probe_thread(struct thread thread, struct thread_probe *thread_probe)
{
    struct thread_sleep sleep = os_thread_sleep(thread);
    uint64_t id = (uint64_t)thread.id << 32 ^ sleep.stamp;
    thread_probe->fingerprint += id;
    thread_probe->any_runs |= sleep.phase == THREAD_AWAKE;
    thread_probe->may_wake_unseen |= sleep.phase != THREAD_AWAKE && !sleep.stamp;
    if (sleep.phase != THREAD_ASLEEP)
        return;
    unsigned doing = os_thread_state(thread);
    bool is_unexplained = doing & THREAD_WORKS && !sleep.is_timed;
    bool has_room = thread_probe->alarm_count < MAX_ALARMS;
    thread_probe->may_wake_unseen |=
        doing & (THREAD_HIDDEN | THREAD_AWAITS_OUTSIDE) || is_unexplained || !has_room;
    if (sleep.is_timed && has_room)
        thread_probe->alarms[thread_probe->alarm_count++] =
            (struct alarm){id, sleep.length, sleep.is_remainder};
}

static void probe_process(struct thread thread, struct thread_probe *thread_probe)
{
    struct os_ids *threads = os_list_threads(thread.process);
    thread_probe->any_runs |= !threads;
    while (!thread_probe->any_runs && os_ids_next(threads, &thread.id))
        probe_thread(thread, thread_probe);
    os_ids_close(threads);
}

void thread_probe_read(const struct child *child, struct thread_probe *thread_probe)
{
    struct stat terminal;
    struct os_ids *processes = fstat(child->slave, &terminal) == 0 ? os_list_processes() : NULL;
    *thread_probe = (struct thread_probe){0};
    for (pid_t pid; !thread_probe->any_runs && os_ids_next(processes, &pid);)
        if (getsid(pid) == child->pid)
            probe_process((struct thread){pid, 0, terminal.st_rdev, child->pid, true},
                          thread_probe);
    os_ids_close(processes);
    /* Not even the command was found: there is no list, or it is of another namespace. */
    thread_probe->may_wake_unseen |= !thread_probe->any_runs && !thread_probe->fingerprint;
}
