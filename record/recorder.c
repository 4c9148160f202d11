#include "record/recorder.h"

#include <signal.h>
#include <unistd.h>

#include "formats/base/signals.h"
#include "formats/cli/tty.h"

/* Beyond this much unsent, the source is not read: it waits, as it would on a pipe. */
enum { MAX_BACKLOG = 1 << 18 };
#define PATIENCE_WHEN_ENDED SECOND

enum { AT_SIGNALS, AT_PTY, AT_STDIN, AT_STDOUT, AT_CAST, AT_SERVER };

void recorder_init(struct recorder *recorder)
{
    static const int caught[] = {SIGCHLD, SIGWINCH, SIGINT,  SIGTERM, SIGHUP, SIGQUIT,
                                 SIGUSR1, SIGUSR2,  SIGTSTP, SIGCONT, 0};
    *recorder = (struct recorder){.server = {.session = &recorder->session, .listener = -1},
                                  .deadline = NEVER,
                                  .give_up_at = NEVER,
                                  .status = -1};
    session_init(&recorder->session);
    recorder->signals = signals_catch(caught);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void follow_size(struct recorder *recorder)
{
    struct size size;
    if (recorder->follows_size && console_size(&recorder->session.console, &size))
        session_resize(&recorder->session, size, "terminal");
}

static void lose_patience(struct recorder *recorder)
{
    recorder->session.keep = false;
    recorder->give_up_at = LESSER(recorder->give_up_at, monotonic_now() + PATIENCE_WHEN_ENDED);
}

static void handle_signal(struct recorder *recorder, int number)
{
    struct session *session = &recorder->session;
    switch (number) {
    case SIGCHLD:
        if (child_reap(&session->child))
            session_note_exit(session);
        break;
    case SIGWINCH:
        follow_size(recorder);
        break;
    case SIGTSTP:
        tape_flush(&session->tape);
        tty_restore();
        signals_suspend();
        console_take_keyboard(&session->console);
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
        if (!session->child.alive)
            lose_patience(recorder);
    }
}

static void pass_input(struct session *session)
{
    char bytes[1 << 16];
    ssize_t length = console_read(&session->console, bytes, sizeof bytes);
    if (length > 0)
        session_type_unlogged(session, bytes, length, "terminal");
    else if (length == 0 && session->console.stdin_is_terminal)
        child_signal(&session->child, SIGHUP);
    else if (length == 0)
        feeder_end(&session->feeder);
}

/* The recording ends on the screen as it stands, not on the command's farewell. */
static void cut_short(struct recorder *recorder, int status, const char *source, const char *reason)
{
    struct session *session = &recorder->session;
    recorder->status = status;
    recorder->deadline = NEVER;
    session_catch_up(session);
    tape_freeze(&session->tape);
    session_kill(session, source, reason);
}

static bool script_is_running(const struct recorder *recorder)
{
    return recorder->scripted && recorder->script.state == SCRIPT_RUNNING && recorder->status < 0;
}

static void run_script(struct recorder *recorder)
{
    struct script *script = &recorder->script;
    if (!script_is_running(recorder))
        return;
    if (recorder->interrupted && !recorder->session.child.alive) {
        script->state = SCRIPT_DONE;
        return;
    }
    script_advance(script, &recorder->session);
    if (script->state == SCRIPT_FAILED)
        cut_short(recorder, STATUS_NO_MATCH, "script", "failed step");
    else if (script->state == SCRIPT_DONE && !script->awaited_exit)
        cut_short(recorder, STATUS_DONE, "script", "end of script");
}

static void finish_run(struct recorder *recorder)
{
    struct session *session = &recorder->session;
    tape_finish(&session->tape, session->child.exit_code, signal_name(session->child.signal));
    if (recorder->interrupted || session->child.ending_since)
        recorder->give_up_at = monotonic_now() + PATIENCE_WHEN_ENDED;
    session->keep &= !recorder->interrupted;
    outlet_flush(&session->console.out);
    console_release_keyboard(&session->console);
}

/* Does all that needs no waiting. Returns when there will be more. */
static micros settle(struct recorder *recorder)
{
    struct session *session = &recorder->session;
    if (monotonic_now() >= recorder->deadline &&
        (session->child.alive || script_is_running(recorder)))
        cut_short(recorder, STATUS_TIMED_OUT, NULL, "timeout");
    server_run_requests(&recorder->server);
    run_script(recorder);
    micros next = ops_advance(session);
    if (!session->child.alive && !session->tape.finished && !script_is_running(recorder))
        finish_run(recorder);
    micros due[] = {feeder_flush(&session->feeder, session->last_output),
                    child_continue_ending(&session->child),
                    session->tape.finished ? NEVER : recorder->deadline};
    for (size_t i = 0; i < COUNT_OF(due); i++)
        next = LESSER(next, due[i]);

    outlet_flush(&session->console.out);
    /* Before any reply: whoever gets one may go on to read the cast. */
    tape_flush(&session->tape);
    if (session->tape.cast.outlet.failure && !session->console.stdout_is_terminal)
        tape_tell_failures(&session->tape);
    return next;
}

static size_t backlog(const struct session *session)
{
    return outlet_pending(&session->console.out) + outlet_pending(&session->tape.cast.outlet);
}

static struct pollfd writable(const struct outlet *outlet)
{
    return (struct pollfd){outlet_pending(outlet) ? outlet->fd : -1, POLLOUT, 0};
}

static void sleep_and_receive(struct recorder *recorder, micros until)
{
    struct session *session = &recorder->session;
    bool alive = session->child.alive;
    size_t unfed = outlet_pending(&session->feeder.outlet);
    int pty_events = (backlog(session) < MAX_BACKLOG ? POLLIN : 0) | (unfed ? POLLOUT : 0);
    struct pollfd fds[AT_SERVER + SERVER_POLL_FDS];
    fds[AT_SIGNALS] = (struct pollfd){recorder->signals, POLLIN, 0};
    fds[AT_PTY] = (struct pollfd){alive ? session->child.master : -1, (short)pty_events, 0};
    fds[AT_STDIN] = (struct pollfd){
        alive && unfed < MAX_BACKLOG ? console_input(&session->console) : -1, POLLIN, 0};
    fds[AT_STDOUT] = writable(&session->console.out);
    fds[AT_CAST] = writable(&session->tape.cast.outlet);
    size_t count = AT_SERVER + server_list_fds(&recorder->server, fds + AT_SERVER);
    if (poll(fds, count, poll_timeout(until)) <= 0)
        return;
    if (fds[AT_PTY].revents & POLLIN)
        session_pump(session);
    if (fds[AT_STDIN].revents)
        pass_input(session);
    server_receive(&recorder->server, fds + AT_SERVER);
    for (int number; fds[AT_SIGNALS].revents && (number = signals_next());)
        handle_signal(recorder, number);
}

int recorder_run(struct recorder *recorder)
{
    struct session *session = &recorder->session;
    if (recorder->scripted)
        session_add_caller(session, &recorder->script.caller, -1, "script");
    for (;;) {
        micros next = settle(recorder);
        bool ending = child_continue_ending(&session->child) != NEVER;
        if (session->tape.finished && !session->keep && !ending) {
            if (backlog(session) == 0 || monotonic_now() >= recorder->give_up_at)
                break;
            next = LESSER(next, recorder->give_up_at);
        }
        /* The last replies wait for recorder_close: whoever gets one may reuse the name. */
        sleep_and_receive(recorder, server_send(&recorder->server) ? 0 : next);
    }
    if (recorder->scripted)
        session_remove_caller(session, &recorder->script.caller);
    return recorder->status >= 0 ? recorder->status : session->child.exit_code;
}

void recorder_close(struct recorder *recorder)
{
    struct session *session = &recorder->session;
    registry_release(&session->claim);
    ops_conclude(session);
    tape_tell_failures(&session->tape);
    tape_close(&session->tape);
    server_close(&recorder->server);
    session_free(session);
}
