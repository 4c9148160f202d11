/* The recorded command, in a session and a PTY of its own. */
#ifndef RECORD_SESSION_CHILD_H
#define RECORD_SESSION_CHILD_H

#include <sys/types.h>

#include "formats/base/error.h"
#include "formats/base/tty.h"

/* As timeout(1) has them. */
enum {
    STATUS_TIMED_OUT = 124,
    STATUS_OWN_FAILURE = 125,
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,
};

struct child {
    pid_t pid;
    int master; /* non-blocking */
    int slave;  /* kept open, to read its modes and so that the master never hangs up */
    bool alive, stopped;
    int exit_code; /* -1 if unknown */
    int signal;    /* that ended it, or 0 */

    /* Of it and the descendants that it waited for; -1 until it has ended. */
    int64_t cpu_millis, max_rss_kb;

    /* While it is being ended. */
    micros ending_since;
    size_t signals_sent;
    pid_t foreground;
};

struct child_plan {
    const char *const *argv;
    const char *cwd; /* or NULL */
    struct size size;
    struct pixels pixels;
    int modes_from; /* a terminal whose modes the PTY starts with, or -1 */
};

/* Returns once the command runs. It inherits this process's environment. */
bool child_start(struct child *child, const struct child_plan *plan, struct error *err);

enum child_change { CHILD_UNCHANGED, CHILD_STOPPED, CHILD_EXITED };

/* What has become of it since the last call. */
enum child_change child_check(struct child *child);

/* Continues it, if it is stopped. */
void child_resume(struct child *child);

void child_resize(const struct child *child, struct size size, struct pixels pixels);

/* To the command's process group. */
void child_signal(const struct child *child, int number);

/* Starts to end the whole group: SIGTERM, then SIGHUP for shells, and SIGKILL last. */
void child_begin_ending(struct child *child);

/* Sends what is due. Returns when to call again: NEVER once no process is left to end. */
micros child_continue_ending(struct child *child);

/* Canonical mode with echo off. */
bool child_at_password_prompt(const struct child *child);
bool child_reads_lines(const struct child *child);
bool child_echoes(const struct child *child);
bool child_has_unread_input(const struct child *child);
bool child_has_output(const struct child *child);

/* "SIGTERM", or NULL for 0. Valid until the next call. */
const char *signal_name(int number);

void child_close(struct child *child);

#endif
