/* What a thread waits for, from the system call that it is blocked in. */
#include "formats/os/linux_proc.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "formats/base/text.h"

/* A server may have thousands, but its terminal is among the first. */
enum { MAX_DESCRIPTORS = 256 };

/* /dev/tty, which stands for the process's own. */
#define OWN_TERMINAL makedev(5, 0)

bool os_thread_has_terminal(struct thread thread, int fd)
{
    struct stat status;
    char *path = format_string("/proc/%d/task/%d/fd/%d", (int)thread.process, (int)thread.id, fd);
    bool is_device = stat(path, &status) == 0 && S_ISCHR(status.st_mode);
    free(path);
    bool is_own =
        is_device && status.st_rdev == OWN_TERMINAL && getsid(thread.process) == thread.session;
    return is_own || (is_device && status.st_rdev == thread.terminal);
}

/* The descriptors that a thread wants to read. */
struct fd_counts {
    int terminals, others;
    unsigned outside;
};

/* The start of what a descriptor is open on, such as "pipe:[123]"; "" if that is not known. */
static struct label target_of(struct thread thread, int fd)
{
    struct label target = {""};
    char *path = format_string("/proc/%d/task/%d/fd/%d", (int)thread.process, (int)thread.id, fd);
    if (readlink(path, target.text, sizeof target.text - 1) < 0)
        *target.text = '\0';
    free(path);
    return target;
}

/* Only a process of the session can make a pipe, a file or an eventfd ready. */
static unsigned state_if_outside(struct thread thread, int fd)
{
    if (!thread.tells_outside)
        return 0;
    struct label label = target_of(thread, fd);
    const char *target = label.text;
    bool is_inside =
        text_starts_with(target, "pipe:") ||
        text_choice("anon_inode:[eventfd]|anon_inode:[signalfd]|anon_inode:[pidfd]", target) >= 0 ||
        (*target == '/' && !text_starts_with(target, "/dev/"));
    if (text_starts_with(target, "socket:"))
        return THREAD_AWAITS_OUTSIDE | THREAD_AWAITS_SOCKET;
    return is_inside ? 0 : THREAD_AWAITS_OUTSIDE;
}

static void count(struct fd_counts *fd_counts, struct thread thread, int fd)
{
    if (fd >= 0 && fd < MAX_DESCRIPTORS && os_thread_has_terminal(thread, fd)) {
        fd_counts->terminals++;
        return;
    }
    fd_counts->others++;
    fd_counts->outside |= state_if_outside(thread, fd);
}

static unsigned state_of(struct fd_counts fd_counts, bool is_timed)
{
    if (fd_counts.terminals == 0)
        return fd_counts.others ? THREAD_AWAITS_OTHERS | fd_counts.outside : THREAD_WORKS;
    return (fd_counts.others ? THREAD_LISTENS : THREAD_READS) | (is_timed ? THREAD_TIMED : 0) |
           fd_counts.outside;
}

static unsigned in_select(struct thread thread, const uint64_t *arguments)
{
    enum { BITS = 8 * sizeof(long) };
    fd_set wanted;
    FD_ZERO(&wanted);
    int limit = clamp((int)arguments[0], 0, FD_SETSIZE);
    size_t size = (limit + BITS - 1) / BITS * sizeof(long);
    if (arguments[1] && proc_read(thread, "mem", arguments[1], &wanted, size) < 0)
        return THREAD_HIDDEN;
    struct fd_counts fd_counts = {0};
    for (int fd = 0; fd < limit; fd++)
        if (FD_ISSET(fd, &wanted))
            count(&fd_counts, thread, fd);
    return state_of(fd_counts, arguments[4] != 0);
}

static unsigned in_poll(struct thread thread, const uint64_t *arguments, bool is_timed)
{
    struct pollfd wanted[MAX_DESCRIPTORS] = {0};
    size_t length = MIN(arguments[1], MAX_DESCRIPTORS);
    if (proc_read(thread, "mem", arguments[0], wanted, length * sizeof *wanted) < 0)
        return THREAD_HIDDEN;
    struct fd_counts fd_counts = {0};
    for (size_t i = 0; i < length; i++)
        if (wanted[i].fd >= 0 && wanted[i].events & POLLIN)
            count(&fd_counts, thread, wanted[i].fd);
    return state_of(fd_counts, is_timed);
}

/* Each member is a line such as "tfd: 0 events: 19 ...". */
static unsigned in_epoll(struct thread thread, const uint64_t *arguments, bool is_timed)
{
    char text[MAX_DESCRIPTORS * 100];
    char *name = format_string("fdinfo/%d", (int)arguments[0]);
    ssize_t length = proc_read(thread, name, 0, text, sizeof text - 1);
    free(name);
    if (length < 0)
        return THREAD_HIDDEN;
    text[length] = '\0';
    struct fd_counts fd_counts = {0};
    for (char *at = text; (at = strstr(at, "tfd:"));) {
        int fd = (int)strtol(at + strlen("tfd:"), &at, 10);
        const char *events = text_after(at, " events:");
        if (events && strtoul(events, NULL, 16) & POLLIN)
            count(&fd_counts, thread, fd);
    }
    return state_of(fd_counts, is_timed);
}

static unsigned in_call(struct thread thread, long call, const uint64_t *arguments)
{
    switch (call) {
    case SYS_read:
    case SYS_readv:
    case SYS_splice:
        return os_thread_has_terminal(thread, (int)arguments[0])
                   ? THREAD_READS
                   : THREAD_FOLLOWS | state_if_outside(thread, (int)arguments[0]);
#ifdef SYS_select
    case SYS_select:
#endif
    case SYS_pselect6:
        return in_select(thread, arguments);
#ifdef SYS_poll
    case SYS_poll:
        return in_poll(thread, arguments, (int)arguments[2] >= 0);
#endif
    case SYS_ppoll:
        return in_poll(thread, arguments, arguments[2] != 0);
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
        return in_epoll(thread, arguments, (int)arguments[3] >= 0);
#ifdef SYS_epoll_pwait2
    case SYS_epoll_pwait2:
        return in_epoll(thread, arguments, arguments[3] != 0);
#endif
    case SYS_wait4:
    case SYS_waitid:
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait:
    case SYS_futex:
    case SYS_write:
    case SYS_writev:
    case -1: /* a zombie */
        return THREAD_FOLLOWS;
    default:
        return THREAD_WORKS;
    }
}

unsigned os_thread_state(struct thread thread)
{
    struct system_call call;
    if (proc_read_call(thread, &call))
        return in_call(thread, call.number, call.arguments);
    bool is_hidden = errno != 0 && (kill(thread.id, 0) == 0 || errno != ESRCH);
    return is_hidden ? THREAD_HIDDEN : THREAD_WORKS;
}

static enum wait_object wait_for_descriptor(struct thread thread, int fd)
{
    struct label target = target_of(thread, fd);
    return os_thread_has_terminal(thread, fd)         ? WAITS_FOR_TERMINAL
           : text_starts_with(target.text, "socket:") ? WAITS_FOR_SOCKET
           : text_starts_with(target.text, "pipe:")   ? WAITS_FOR_PIPE
           : *target.text == '/'                      ? WAITS_FOR_FILE
                                                      : WAITS_FOR_EVENT;
}

static enum wait_object wait_for_several(struct thread thread, const struct system_call *call)
{
    thread.tells_outside = true;
    unsigned state = in_call(thread, call->number, call->arguments);
    return state & THREAD_AWAITS_SOCKET              ? WAITS_FOR_SOCKET
           : state & (THREAD_READS | THREAD_LISTENS) ? WAITS_FOR_TERMINAL
           : state & THREAD_AWAITS_OTHERS            ? WAITS_FOR_EVENT
                                                     : WAITS_UNKNOWN;
}

enum wait_object os_thread_wait(struct thread thread)
{
    struct system_call call;
    if (!proc_read_call(thread, &call))
        return errno ? WAITS_UNKNOWN : WAITS_FOR_CPU;
    switch (call.number) {
    case SYS_read:
    case SYS_readv:
    case SYS_write:
    case SYS_writev:
    case SYS_splice:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_connect:
    case SYS_accept4:
#ifdef SYS_accept
    case SYS_accept:
#endif
        return wait_for_descriptor(thread, (int)call.arguments[0]);
    case SYS_openat:
    case SYS_fsync:
        return WAITS_FOR_FILE;
    case SYS_wait4:
    case SYS_waitid:
    case SYS_rt_sigsuspend:
        return WAITS_FOR_CHILD;
    case SYS_futex:
    case SYS_flock:
    case SYS_fcntl:
        return WAITS_FOR_LOCK;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
        return WAITS_FOR_TIMER;
    default:
        return wait_for_several(thread, &call);
    }
}
