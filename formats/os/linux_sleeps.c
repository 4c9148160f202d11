/* Whether a thread sleeps, and until when. */
#include "formats/os/linux_proc.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#include "formats/base/text.h"

/* How a system call takes its timeout. */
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
    return MIN(MAX(time.tv_sec, 0), latest) * SECOND + time.tv_nsec / 1000;
}

/* False if it has none. */
static bool read_limit(struct thread thread, const struct system_call *call,
                       struct thread_sleep *sleep)
{
    struct limit limit = limit_of(call);
    if (limit.form == IN_MILLIS) {
        sleep->length = (int)limit.argument * MILLISECOND;
        return sleep->length >= 0;
    }
    struct timespec time;
    struct timespec now = {0};
    if (!limit.argument ||
        proc_read(thread, "mem", limit.argument, &time, sizeof time) != sizeof time)
        return false;
    if (limit.form == IN_TIMEVAL)
        time.tv_nsec = time.tv_nsec % SECOND * 1000;
    if (limit.is_absolute)
        clock_gettime(limit.clock, &now);
    sleep->length = MAX(micros_of(time) - micros_of(now), 0);
    sleep->is_remainder = limit.is_absolute;
    return true;
}

struct thread_sleep os_thread_sleep(struct thread thread)
{
    char status[8192];
    ssize_t length = proc_read(thread, "status", 0, status, sizeof status - 1);
    status[MAX(length, 0)] = '\0';
    const char *state = text_after(strstr(status, "\nState:\t"), "\nState:\t");
    const char *switches = strstr(status, "\nvoluntary_ctxt_switches:");
    struct thread_sleep sleep = {THREAD_AWAKE,
                                 .stamp = switches ? mem_hash(switches, strlen(switches)) : 0};
    if (state && is_among(*state, "ZTtI"))
        sleep.phase = THREAD_HALTED;
    if (!state || *state != 'S')
        return sleep;
    struct system_call call;
    bool is_in_call = proc_read_call(thread, &call);
    /*
     * A thread's state says "sleeping" just before it sleeps, and it can be preempted in between.
     */
    bool is_dozing = !is_in_call && errno == 0;
    sleep.phase = is_dozing ? THREAD_AWAKE : THREAD_ASLEEP;
    sleep.is_timed = is_in_call && read_limit(thread, &call, &sleep);
    return sleep;
}
