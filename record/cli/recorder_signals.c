#include "record/cli/recorder_signals.h"

#include <signal.h>

#include "formats/base/tty.h"
#include "formats/cli/signals.h"

static void follow_size(struct recorder *recorder)
{
    struct size size;
    if (recorder->follows_size && console_size(&recorder->session.console, &size))
        session_resize(&recorder->session, size, "terminal");
}

/* Returns once this process is continued. */
static void suspend(struct session *session, bool whole_job)
{
    run_files_flush(&session->files);
    write_queue_flush(&session->console.out);
    console_await_answers(&session->console);
    tty_restore();
    signals_suspend(whole_job);
    console_take_keyboard(&session->console);
}

/* The user's shell can only see this process, so it stops for the command, and goes on with it. */
static void stop_with_command(void *user, const struct session_event *event)
{
    (void)event;
    struct session *session = user;
    if (!session->console.raw)
        return;
    suspend(session, true);
    child_resume(&session->child);
}

/* bash misses a signal that comes just before it reads a key, and nobody is left to press one. */
static void repeat_hangup(void *user)
{
    struct session *session = user;
    if (session->child.alive && term_is_at_prompt(session->term))
        child_signal(&session->child, SIGHUP);
}

static void handle_signal(struct recorder *recorder, int number)
{
    struct session *session = &recorder->session;
    switch (number) {
    case SIGCHLD:
        session_check_child(session);
        break;
    case SIGWINCH:
        follow_size(recorder);
        break;
    case SIGTSTP:
        suspend(session, false);
        break;
    case SIGCONT:
        console_take_keyboard(&session->console);
        follow_size(recorder);
        break;
    case SIGUSR1:
    case SIGUSR2:
        child_signal(&session->child, number);
        break;
    default:
        child_signal(&session->child, number);
        child_signal(&session->child, SIGCONT);
        recorder->interrupted = true;
        if (number == SIGHUP)
            recorder->hangup.due = monotonic_now() + SECOND;
        if (!session->child.alive)
            recorder_stop_waiting(recorder);
    }
}

static struct pollfd poll_signals(void *user)
{
    return (struct pollfd){((const struct recorder *)user)->signal_fd, POLLIN, 0};
}

static void serve_signals(void *user, struct pollfd result)
{
    (void)result;
    for (int number; (number = signals_next());)
        handle_signal(user, number);
}

void recorder_catch_signals(struct recorder *recorder)
{
    static const int caught[] = {SIGCHLD, SIGWINCH, SIGINT,  SIGTERM, SIGHUP, SIGQUIT,
                                 SIGUSR1, SIGUSR2,  SIGTSTP, SIGCONT, 0};
    struct session *session = &recorder->session;
    recorder->signal_fd = signals_catch(caught);
    signal(SIGPIPE, SIG_IGN);
    recorder->signals = (struct descriptor){poll_signals, serve_signals, recorder};
    recorder->job_control = (struct subscriber){SESSION_STOPPED, stop_with_command, session, NULL};
    recorder->hangup = (struct timer){NEVER, repeat_hangup, session};
    loop_add_descriptor(&recorder->loop, &recorder->signals);
    loop_add_timer(&recorder->loop, &recorder->hangup);
    session_subscribe(session, &recorder->job_control);
}
