#include "record/session/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "formats/base/loop.h"
#include "formats/base/process.h"
#include "formats/os/os.h"

static bool open_pty(struct child *child, const struct child_plan *plan)
{
    child->master = posix_openpt(O_RDWR | O_NOCTTY);
    if (child->master < 0 || grantpt(child->master) != 0 || unlockpt(child->master) != 0)
        return false;
    const char *name = ptsname(child->master);
    child->slave = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    struct termios modes;
    if (child->slave < 0 ||
        tcgetattr(plan->modes_from >= 0 ? plan->modes_from : child->slave, &modes) != 0)
        return false;
    if (plan->modes_from < 0)
        modes.c_iflag |= IUTF8;
    tcsetattr(child->slave, TCSANOW, &modes);
    fd_make_pollable(child->master);
    child_resize(child, plan->size, plan->pixels);
    return true;
}

/* Runs in the new process, and returns only if the command cannot start. */
static void become_command(const struct child *child, const struct child_plan *plan,
                           struct error *err)
{
    ioctl(child->slave, TIOCSCTTY, 0);
    for (int fd = 0; fd < 3; fd++)
        dup2(child->slave, fd);
    if (plan->cwd && chdir(plan->cwd) != 0) {
        error_set(err, STATUS_OWN_FAILURE, "cannot enter %s: %s", plan->cwd, strerror(errno));
        return;
    }
    char *cwd = plan->cwd ? getcwd(NULL, 0) : NULL;
    if (cwd)
        setenv("PWD", cwd, 1);
    free(cwd);
    execvp(plan->argv[0], (char *const *)plan->argv);
    error_set(err, errno == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE, "cannot run %s: %s",
              plan->argv[0], errno == ENOENT ? "command not found" : strerror(errno));
}

bool child_start(struct child *child, const struct child_plan *plan, struct error *err)
{
    *child = (struct child){
        .master = -1, .slave = -1, .exit_code = -1, .cpu_millis = -1, .max_rss_kb = -1};
    int report[2];
    if (!open_pty(child, plan))
        return fail(err, "cannot open a PTY: %s", strerror(errno));
    if (!private_pipe(report, err))
        return false;
    child->pid = process_fork();
    if (child->pid == 0) {
        become_command(child, plan, err);
        _exit(write(report[1], err, sizeof *err) > 0 ? err->status : STATUS_OWN_FAILURE);
    }
    if (child->pid < 0)
        error_set(err, STATUS_ERROR, "cannot start a process: %s", strerror(errno));
    close(report[1]);
    ssize_t length = -1;
    while (child->pid > 0 && (length = read(report[0], err, sizeof *err)) < 0 && errno == EINTR)
        continue;
    child->alive = length == 0;
    close(report[0]);
    if (child->pid > 0 && !child->alive)
        process_wait(child->pid);
    return child->alive;
}

enum child_change child_check(struct child *child)
{
    int status;
    struct rusage usage;
    if (!child->alive ||
        wait4(child->pid, &status, WNOHANG | WUNTRACED | WCONTINUED, &usage) != child->pid)
        return CHILD_UNCHANGED;
    child->stopped = WIFSTOPPED(status);
    if (child->stopped || WIFCONTINUED(status))
        return child->stopped ? CHILD_STOPPED : CHILD_UNCHANGED;
    child->alive = false;
    child->exit_code = process_status(status);
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->cpu_millis = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 +
                        (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
    child->max_rss_kb = os_kilobytes_of_rss(usage.ru_maxrss);
    return CHILD_EXITED;
}

void child_resume(struct child *child)
{
    if (child->stopped)
        child_signal(child, SIGCONT);
    child->stopped = false;
}

void child_resize(const struct child *child, struct size size, struct pixels pixels)
{
    const struct winsize window = {size.rows, size.cols, pixels.width, pixels.height};
    ioctl(child->master, TIOCSWINSZ, &window);
}

void child_signal(const struct child *child, int number)
{
    if (child->alive)
        kill(-child->pid, number);
}

void child_begin_ending(struct child *child)
{
    if (!child->alive || child->ending_since)
        return;
    child->ending_since = monotonic_now();
    /* A shell runs each job in a group of its own. */
    pid_t foreground = tcgetpgrp(child->master);
    child->foreground = foreground > 1 && foreground != child->pid ? foreground : 0;
}

static bool signal_groups(const struct child *child, int number)
{
    bool job_reached = child->foreground && kill(-child->foreground, number) == 0;
    return kill(-child->pid, number) == 0 || job_reached;
}

micros child_continue_ending(struct child *child)
{
    static const struct {
        micros after;
        int signal;
    } steps[] = {{0, SIGTERM}, {0, SIGCONT}, {SECOND, SIGHUP}, {2 * SECOND, SIGKILL}};
    if (!child->ending_since)
        return NEVER;
    micros now = monotonic_now();
    for (; child->signals_sent < COUNT_OF(steps); child->signals_sent++) {
        micros due = child->ending_since + steps[child->signals_sent].after;
        if (!signal_groups(child, now < due ? 0 : steps[child->signals_sent].signal))
            break;
        /* Nothing tells us when the group's other members are gone. */
        if (now < due)
            return child->alive ? due : MIN(due, now + 10 * MILLISECOND);
    }
    child->signals_sent = COUNT_OF(steps);
    return NEVER;
}

static tcflag_t local_modes(const struct child *child)
{
    struct termios modes;
    return child->alive && tcgetattr(child->slave, &modes) == 0 ? modes.c_lflag : 0;
}

bool child_at_password_prompt(const struct child *child)
{
    return (local_modes(child) & (ICANON | ECHO)) == ICANON;
}

bool child_reads_lines(const struct child *child)
{
    return local_modes(child) & ICANON;
}

bool child_has_unread_input(const struct child *child)
{
    return os_poll(&(struct pollfd){child->slave, POLLIN, 0}, 1, 0) > 0;
}

bool child_echoes(const struct child *child)
{
    return local_modes(child) & ECHO;
}

bool child_has_output(const struct child *child)
{
    return os_poll(&(struct pollfd){child->master, POLLIN, 0}, 1, 0) > 0;
}

const char *signal_name(int number)
{
#define NAMED(signal) [signal] = #signal
    static const char *const names[NSIG] = {
        NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),
        NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGKILL), NAMED(SIGUSR1),
        NAMED(SIGSEGV), NAMED(SIGUSR2), NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGTERM),
        NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGPROF), NAMED(SIGSYS),  NAMED(SIGVTALRM)};
    static _Thread_local char numbered[16];
    snprintf(numbered, sizeof numbered, "SIG%d", number);
    return number == 0 || names[number] ? names[number] : numbered;
}

void child_close(struct child *child)
{
    if (child->master >= 0)
        close(child->master);
    if (child->slave >= 0)
        close(child->slave);
}
