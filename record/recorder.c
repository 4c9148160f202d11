#include "record/recorder.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "record/session/rescue.h"

#define TIMEOUT_WHEN_ENDED SECOND

void recorder_init(struct recorder *recorder)
{
    *recorder = (struct recorder){
        .server.listener = -1, .timeout.due = NEVER, .give_up_at = NEVER, .status = -1};
    session_init(&recorder->session, &recorder->loop);
}

void recorder_stop_waiting(struct recorder *recorder)
{
    recorder->session.keep = false;
    recorder->give_up_at = MIN(recorder->give_up_at, monotonic_now() + TIMEOUT_WHEN_ENDED);
}

/* Stops recording before the kill, so that what the command prints as it dies is left out. */
static void cut_short(struct recorder *recorder, int status, const char *source, const char *reason)
{
    struct session *session = &recorder->session;
    recorder->status = status;
    recorder->timeout.due = NEVER;
    session_catch_up(session);
    run_files_freeze(&session->files);
    session_kill(session, source, reason);
    /* An interactive shell ignores SIGTERM, and a demo should not wait for the later SIGHUP. */
    if (recorder->is_private)
        child_signal(&session->child, SIGHUP);
}

static bool script_is_running(const struct recorder *recorder)
{
    return recorder->scripted && recorder->script.state == SCRIPT_RUNNING && recorder->status < 0;
}

static void time_out(void *user)
{
    struct recorder *recorder = user;
    if (recorder->session.child.alive || script_is_running(recorder))
        cut_short(recorder, STATUS_TIMED_OUT, NULL, "timeout");
}

/* With the store gone, nobody could connect to the session or list it. */
static void lose_store(void *user)
{
    struct recorder *recorder = user;
    recorder->session.keep = false;
    session_kill(&recorder->session, NULL, "store removed");
}

static micros run_script(void *user)
{
    struct recorder *recorder = user;
    struct script *script = &recorder->script;
    if (!script_is_running(recorder))
        return NEVER;
    if (recorder->interrupted && !recorder->session.child.alive) {
        script->state = SCRIPT_DONE;
        return NEVER;
    }
    if (recorder->interrupted && recorder->is_private) {
        cut_short(recorder, STATUS_ERROR, NULL, "kill");
        return NEVER;
    }
    micros due = script_advance(script, &recorder->tasks);
    if (script->state == SCRIPT_DONE && script->ends_in_sleep)
        run_files_hold(&recorder->session.files);
    if (script->state == SCRIPT_FAILED)
        cut_short(recorder, STATUS_NO_MATCH, "script", "failed step");
    else if (script->state == SCRIPT_DONE && !script->awaited_exit)
        cut_short(recorder, STATUS_DONE, "script", "end of script");
    return due;
}

static micros finish_run(void *user)
{
    struct recorder *recorder = user;
    struct session *session = &recorder->session;
    if (session->child.alive || session->files.finished || script_is_running(recorder))
        return NEVER;
    micros answers_due = session->console.raw ? theme_probe_deadline(&session->console.probe) : 0;
    if (monotonic_now() < answers_due)
        return answers_due;
    run_files_finish(&session->files, &session->child);
    if (recorder->interrupted || session->child.ending_since)
        recorder->give_up_at = monotonic_now() + TIMEOUT_WHEN_ENDED;
    session->keep &= !recorder->interrupted;
    write_queue_flush(&session->console.out);
    console_release_keyboard(&session->console);
    run_files_flush(&session->files);
    rescue_removed_files(&session->files, session->name_lock.name);
    return NEVER;
}

/* The last replies wait for recorder_close: whoever gets one may reuse the name. */
static micros leave_if_done(void *user)
{
    struct recorder *recorder = user;
    struct session *session = &recorder->session;
    if (!session->files.finished || session->keep ||
        child_continue_ending(&session->child) != NEVER)
        return NEVER;
    if (session_backlog(session) == 0 || monotonic_now() >= recorder->give_up_at)
        loop_stop(&recorder->loop);
    return recorder->give_up_at;
}

static void open_tasks(struct recorder *recorder)
{
    struct tasks *tasks = &recorder->tasks;
    state_watch_start(&recorder->states);
    receiver_start(&recorder->widgets);
    tasks_open(tasks, &recorder->session);
    tasks->states = recorder->states.session ? &recorder->states : NULL;
    tasks->widgets = recorder->widgets.session ? &recorder->widgets : NULL;
    tasks->check = request_check;
    tasks->run = ops_run;
}

int recorder_run(struct recorder *recorder)
{
    struct loop *loop = &recorder->loop;
    struct session *session = &recorder->session;
    recorder->timeout = (struct timer){recorder->timeout.due, time_out, recorder};
    recorder->scripting = (struct loop_hook){STAGE_ACT, run_script, recorder};
    recorder->finishing = (struct loop_hook){STAGE_ACT, finish_run, recorder};
    recorder->leaving = (struct loop_hook){STAGE_STORE, leave_if_done, recorder};

    /* Requests are started before tasks move on, so that what is quick is done in one turn. */
    server_start(&recorder->server, loop, &recorder->tasks);
    loop_add_hook(loop, &recorder->scripting);
    open_tasks(recorder);
    autopilot_open(&recorder->autopilot, &recorder->tasks);
    loop_add_hook(loop, &recorder->finishing);
    loop_add_hook(loop, &recorder->leaving);
    loop_add_timer(loop, &recorder->timeout);
    if (recorder->is_detached)
        name_lock_watch_start(&recorder->name_lock_watch, loop, &session->name_lock, lose_store,
                              recorder);

    loop_run(loop);
    script_stop(&recorder->script, &recorder->tasks);
    if (registry_lock_is_lost(&session->name_lock))
        warn("the store was removed while the command ran, with any recording in it");
    if (recorder->autopilot.gave_up && recorder->status != STATUS_TIMED_OUT)
        return STATUS_GAVE_UP;
    return recorder->status >= 0 ? recorder->status : session->child.exit_code;
}

void recorder_close(struct recorder *recorder)
{
    receiver_close(&recorder->widgets);
    session_close(&recorder->session);
    server_close(&recorder->server);
    autopilot_close(&recorder->autopilot);
    tasks_close(&recorder->tasks);
    state_watch_close(&recorder->states);
    session_free(&recorder->session);
    loop_free(&recorder->loop);
    free(recorder->folder);
}
