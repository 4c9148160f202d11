#include "record/steady/sleepers.h"

#ifndef __linux__

void sleepers_probe(const struct child *child, struct sleepers *sleepers)
{
    (void)child;
    *sleepers = (struct sleepers){.may_wake_unseen = true};
}

#else

#include <dirent.h>
#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "formats/base/text.h"
#include "record/waiting/system_call.h"

/* How a call is told how long it may take. */
struct limit {
    enum { IN_MILLIS, IN_TIMEVAL, IN_TIMESPEC } form;
    uint64_t argument;
    bool is_absolute;
    clockid_t clock;
};

static struct limit limit_of_futex(const uint64_t *arguments)
{
    int operation = (int)arguments[1] & FUTEX_CMD_MASK;
    bool waits = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
    return (struct limit){IN_TIMESPEC, waits ? arguments[3] : 0, operation == FUTEX_WAIT_BITSET,
                          arguments[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC};
}

static struct limit limit_of(const struct system_call *call)
{
    const uint64_t *arguments = call->arguments;
    switch (call->number) {
    case SYS_nanosleep:
        return (struct limit){IN_TIMESPEC, .argument = arguments[0]};
    case SYS_clock_nanosleep:
        return (struct limit){IN_TIMESPEC, arguments[2], arguments[1] & TIMER_ABSTIME,
                              (clockid_t)arguments[0]};
    case SYS_futex:
        return limit_of_futex(arguments);
#ifdef SYS_select
    case SYS_select:
        return (struct limit){IN_TIMEVAL, .argument = arguments[4]};
    case SYS_poll:
        return (struct limit){IN_MILLIS, .argument = arguments[2]};
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
        return (struct limit){IN_MILLIS, .argument = arguments[3]};
#ifdef SYS_epoll_pwait2
    case SYS_epoll_pwait2:
        return (struct limit){IN_TIMESPEC, .argument = arguments[3]};
#endif
    case SYS_pselect6:
        return (struct limit){IN_TIMESPEC, .argument = arguments[4]};
    case SYS_ppoll:
    case SYS_rt_sigtimedwait:
        return (struct limit){IN_TIMESPEC, .argument = arguments[2]};
    default:
        return (struct limit){.form = IN_TIMESPEC};
    }
}

static micros micros_of(struct timespec time)
{
    const time_t latest = 100 * (LONGEST_TIME / SECOND);
    return LESSER(GREATER(time.tv_sec, 0), latest) * SECOND + time.tv_nsec / 1000;
}

/* False if it has none. */
static bool read_alarm(struct thread thread, const struct system_call *call, struct alarm *alarm)
{
    struct limit limit = limit_of(call);
    if (limit.form == IN_MILLIS) {
        alarm->length = (int)limit.argument * MILLISECOND;
        return alarm->length >= 0;
    }
    struct timespec time;
    struct timespec now = {0};
    if (!limit.argument ||
        thread_read(thread, "mem", limit.argument, &time, sizeof time) != sizeof time)
        return false;
    if (limit.form == IN_TIMEVAL)
        time.tv_nsec = time.tv_nsec % SECOND * 1000;
    if (limit.is_absolute)
        clock_gettime(limit.clock, &now);
    alarm->length = GREATER(micros_of(time) - micros_of(now), 0);
    alarm->is_remainder = limit.is_absolute;
    return true;
}

static void probe_thread(struct thread thread, struct sleepers *sleepers)
{
    char status[8192];
    ssize_t length = thread_read(thread, "status", 0, status, sizeof status - 1);
    status[GREATER(length, 0)] = '\0';
    const char *state = text_after(strstr(status, "\nState:\t"), "\nState:\t");
    const char *switches = strstr(status, "\nvoluntary_ctxt_switches:");
    struct alarm alarm = {.id = (uint64_t)thread.id << 32};
    alarm.id ^= switches ? mem_hash(switches, strlen(switches)) : 0;
    sleepers->fingerprint += alarm.id;
    sleepers->may_wake_unseen |= state && !switches;
    struct system_call call;
    bool is_in_call = state && *state == 'S' && thread_read_call(thread, &call);
    /* A thread calls itself asleep a moment before it is, and can lose the processor just then. */
    bool is_dozing = state && *state == 'S' && !is_in_call && errno == 0;
    if (!state || !is_among(*state, "SZTtI") || is_dozing) {
        sleepers->any_runs = true;
    } else if (*state == 'S') {
        bool is_timed = is_in_call && read_alarm(thread, &call, &alarm);
        unsigned doing = thread_state(thread);
        bool is_unexplained = doing & THREAD_WORKS && !is_timed;
        bool has_room = sleepers->alarm_count < MOST_ALARMS;
        sleepers->may_wake_unseen |=
            doing & (THREAD_HIDDEN | THREAD_AWAITS_OUTSIDE) || is_unexplained || !has_room;
        if (is_timed && has_room)
            sleepers->alarms[sleepers->alarm_count++] = alarm;
    }
}

static void probe_process(struct thread thread, struct sleepers *sleepers)
{
    char *path = format_string("/proc/%d/task", (int)thread.process);
    DIR *threads = opendir(path);
    free(path);
    sleepers->any_runs |= !threads;
    int64_t id;
    for (const struct dirent *entry;
         threads && !sleepers->any_runs && (entry = readdir(threads));) {
        if (parse_integer(entry->d_name, 1, INT32_MAX, &id)) {
            thread.id = (pid_t)id;
            probe_thread(thread, sleepers);
        }
    }
    if (threads)
        closedir(threads);
}

void sleepers_probe(const struct child *child, struct sleepers *sleepers)
{
    struct stat terminal;
    DIR *processes = fstat(child->slave, &terminal) == 0 ? opendir("/proc") : NULL;
    *sleepers = (struct sleepers){.may_wake_unseen = !processes};
    int64_t pid;
    for (const struct dirent *entry;
         processes && !sleepers->any_runs && (entry = readdir(processes));)
        if (parse_integer(entry->d_name, 1, INT32_MAX, &pid) && getsid((pid_t)pid) == child->pid)
            probe_process((struct thread){(pid_t)pid, 0, terminal.st_rdev, child->pid, true},
                          sleepers);
    if (processes)
        closedir(processes);
    /* Not even the command was found, so this /proc is of another namespace. */
    sleepers->may_wake_unseen |= !sleepers->any_runs && !sleepers->fingerprint;
}

#endif
