#include "record/session/session.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "record/session/run_context.h"
#include "replay/term/dump.h"
#include "replay/term/input.h"

enum {
    BATCH = 1 << 16,
    /* More than a PTY holds, yet a bound, as a background process may go on writing. */
    CATCH_UP = 1 << 18,
    /* Beyond this much unsent, the source is not read: it waits, as it would on a pipe. */
    MAX_BACKLOG = 1 << 18,
    MAX_UNREAD_ANSWERS = 1 << 22,
};

void session_init(struct session *session, struct loop *loop)
{
    *session =
        (struct session){.loop = loop, .child = {.master = -1, .slave = -1, .exit_code = -1}};
    run_files_init(&session->files);
    console_open(&session->console, (struct console_plan){.headless = true});
    write_queue_open(&session->input.write_queue, -1);
}

void session_subscribe(struct session *session, struct subscriber *subscriber)
{
    subscriber->next = session->subscribers;
    session->subscribers = subscriber;
}

void session_unsubscribe(struct session *session, struct subscriber *subscriber)
{
    struct subscriber **link = &session->subscribers;
    while (*link && *link != subscriber)
        link = &(*link)->next;
    if (*link)
        *link = subscriber->next;
}

static void publish(struct session *session, struct session_event event)
{
    for (struct subscriber *subscriber = session->subscribers, *next; subscriber;
         subscriber = next) {
        next = subscriber->next;
        if (subscriber->kinds & event.kind)
            subscriber->notify(subscriber->user, &event);
    }
}

static bool anyone_wants(const struct session *session, enum session_event_kind kind)
{
    const struct subscriber *subscriber = session->subscribers;
    while (subscriber && !(subscriber->kinds & kind))
        subscriber = subscriber->next;
    return subscriber != NULL;
}

static void emulate(struct session *session, micros time, const char *bytes, size_t length)
{
    struct term *term = session->term;
    term_tee_to(term, anyone_wants(session, SESSION_OUTPUT) ? &session->tee : NULL,
                (struct audience){0});
    term_reply_to(term, console_is_interactive(&session->console) ? NULL : &session->answers);
    term_write(term, time, bytes, length);
    session->revision.may_be_stale = true;
    live_redaction_update(session->redaction);
    run_files_note_screen(&session->files, time);
    if (write_queue_pending(&session->input.write_queue) < MAX_UNREAD_ANSWERS)
        input_queue_answer(&session->input, session->answers.data, session->answers.length);
    if (session->tee.length > 0)
        publish(session,
                (struct session_event){SESSION_OUTPUT, session->tee.data, session->tee.length});
    session->answers.length = session->tee.length = 0;
}

static void hide_output(struct session *session, micros time, const char *bytes, size_t length)
{
    buf_add(&session->hidden->bytes, bytes, length);
    term_reply_to(session->hidden->term, &session->answers);
    term_write(session->hidden->term, time, bytes, length);
    input_queue_answer(&session->input, session->answers.data, session->answers.length);
    session->answers.length = 0;
}

/* Output is stored before it is shown, so a kill loses nothing that was seen. */
static void take_output(struct session *session, const char *bytes, size_t length)
{
    session->last_output = monotonic_now();
    micros time = run_files_time(&session->files);
    if (session->hidden) {
        hide_output(session, time, bytes, length);
        return;
    }
    session_end_old_echo(session);
    run_files_output(&session->files, time, bytes, length);
    if (session->console.out.fd >= 0) {
        buf_add(&session->console.out.queue, bytes, length);
        write_queue_flush(&session->console.out);
    }
    emulate(session, time, bytes, length);
}

void session_print(struct session *session, const char *text)
{
    take_output(session, text, strlen(text));
}

/* Up to the next return that begins no new line. */
static size_t length_of_redraw(const char *bytes, size_t length)
{
    size_t end = 1;
    while (end < length &&
           !(bytes[end] == '\r' && end + 1 < length && !is_among(bytes[end + 1], "\r\n")))
        end++;
    return end;
}

/* Reads one batch of the command's output, and returns its size. */
static size_t pump(struct session *session)
{
    char bytes[BATCH];
    ssize_t length = read(session->child.master, bytes, sizeof bytes);
    /* In a demo each redraw of a line has its own time, however late we come to read it. */
    for (ssize_t at = 0, part; at < length; at += part) {
        part = session->clock ? (ssize_t)length_of_redraw(bytes + at, length - at) : length;
        take_output(session, bytes + at, part);
    }
    return MAX(length, 0);
}

static void drain(struct session *session)
{
    for (size_t total = 0, length = 1; length > 0 && total < CATCH_UP; total += length)
        length = pump(session);
}

/* A script's first steps come before any output, however quick the command is. */
void session_catch_up(struct session *session)
{
    if (session->has_had_a_turn && session->child.alive &&
        write_queue_pending(&session->console.out) < CATCH_UP)
        drain(session);
}

uint64_t session_revision(struct session *session)
{
    revision_update(&session->revision, term_screen(session->term));
    return session->revision.count;
}

void session_resize(struct session *session, struct size size, const char *source)
{
    session_catch_up(session);
    run_files_resize(&session->files, size, source);
    term_resize(session->term, size);
    session->revision.may_be_stale = true;
    child_resize(&session->child, size, console_pixels(&session->console, size));
}

void session_kill(struct session *session, const char *source, const char *reason)
{
    if (!session->child.alive || session->child.ending_since)
        return;
    cJSON *entry = run_files_entry(&session->files, "processes", NULL);
    context_add_processes(entry, &session->child,
                          monotonic_now() - MAX(session->last_output, session->started_at));
    run_files_log(&session->files, entry);
    entry = run_files_entry(&session->files, "kill", source);
    json_add_text(entry, "reason", reason);
    run_files_log(&session->files, entry);
    child_begin_ending(&session->child);
}

void session_check_child(struct session *session)
{
    enum child_change change = child_check(&session->child);
    if (change == CHILD_UNCHANGED)
        return;
    drain(session);
    if (change == CHILD_STOPPED) {
        publish(session, (struct session_event){.kind = SESSION_STOPPED});
        return;
    }
    run_files_freeze(&session->files);
    session->ended_at = run_files_time(&session->files);
    /* A killed program had no chance to leave the user's terminal in order. */
    if (session->child.signal && session->console.stdout_is_terminal)
        term_write_release(session->term, (struct audience){0}, &session->console.out.queue);
    publish(session, (struct session_event){.kind = SESSION_EXITED});
}

size_t session_backlog(const struct session *session)
{
    return write_queue_pending(&session->console.out) +
           write_queue_pending(&session->files.cast.write_queue);
}

micros session_time(const struct session *session)
{
    return session->child.alive ? run_files_time(&session->files) : session->ended_at;
}

static struct pollfd poll_pty(void *user)
{
    const struct session *session = user;
    int events = (session_backlog(session) < MAX_BACKLOG ? POLLIN : 0) |
                 (write_queue_pending(&session->input.write_queue) ? POLLOUT : 0);
    return (struct pollfd){session->child.alive ? session->child.master : -1, (short)events, 0};
}

static void serve_pty(void *user, struct pollfd result)
{
    if (result.revents & POLLIN)
        pump(user);
}

static struct pollfd poll_keyboard(void *user)
{
    const struct session *session = user;
    bool listens = session->child.alive ? session_queued_input(session) < MAX_BACKLOG
                                        : session->console.probe.is_listening;
    return (struct pollfd){listens ? console_input(&session->console) : -1, POLLIN, 0};
}

/* The bell is the only sign that cannot disturb the program's screen. */
static void toggle_pause(struct session *session)
{
    session_catch_up(session);
    if (session->files.paused_at)
        run_files_resume(&session->files, "terminal");
    else
        run_files_pause(&session->files, "terminal");
    struct buf unfinished = {0};
    term_write_unfinished(session->term, &unfinished);
    if (session->console.stdout_is_terminal && unfinished.length == 0)
        buf_add_char(&session->console.out.queue, '\a');
    buf_free(&unfinished);
}

static void type_or_pause(struct session *session, struct buf *keys)
{
    struct buf pause = {0};
    if (keys->length > 0 && session->pause_key && session->console.stdin_is_terminal)
        term_encode_key(session->term, *session->pause_key, &pause);
    const char *at = buf_string(keys);
    const char *end = at + keys->length;
    for (const char *found;
         pause.length > 0 && (found = memmem(at, end - at, pause.data, pause.length));
         at = found + pause.length) {
        session_type_unlogged(session, at, found - at, "terminal");
        toggle_pause(session);
    }
    session_type_unlogged(session, at, end - at, "terminal");
    keys->length = 0;
    buf_free(&pause);
}

static void pass_keys(struct session *session)
{
    struct console *console = &session->console;
    struct theme theme;
    type_or_pause(session, &console->keys);
    if (console_take_theme(console, &theme))
        run_files_set_theme(&session->files, &theme);
}

static void serve_keyboard(void *user, struct pollfd result)
{
    (void)result;
    struct session *session = user;
    bool goes_on = console_read(&session->console);
    pass_keys(session);
    if (!goes_on && session->console.stdin_is_terminal)
        child_signal(&session->child, SIGHUP);
    else if (!goes_on && !(session->ignores_empty_stdin && !session->typing_state.last_key))
        input_queue_end(&session->input);
}

static struct pollfd poll_write_queue(void *user)
{
    const struct write_queue *write_queue = user;
    return (struct pollfd){write_queue_pending(write_queue) ? write_queue->fd : -1, POLLOUT, 0};
}

static micros flush_all(void *user)
{
    struct session *session = user;
    session->has_had_a_turn = true;
    micros keys_due = console_release_held_keys(&session->console);
    pass_keys(session);
    uint64_t released = session->pacer.released;
    micros input_due = session_feed(session);
    /* The task that queued this input must end before its result is read. */
    if (session->pacer.released != released)
        input_due = BEFORE_ANY_READ;
    micros screen_due = revision_follow(&session->revision, term_screen(session->term));
    micros ending_due = child_continue_ending(&session->child);
    micros log_due = run_files_flush(&session->files);
    write_queue_flush(&session->console.out);
    if (!session->console.stdout_is_terminal)
        run_files_tell_failures(&session->files);
    micros due = MIN(MIN(keys_due, input_due), MIN(ending_due, log_due));
    return MIN(due, screen_due);
}

static void see_mark(void *user, const struct term_event *event)
{
    struct session *session = user;
    const struct run_files *files = &session->files;
    if (event->mark->kind == MARK_SECTION && *event->mark->text && !files->paused_at &&
        !files->frozen)
        run_files_mark(&session->files, event->mark->text, "output");
}

void session_start(struct session *session, struct size size)
{
    input_queue_open(&session->input, &session->child);
    session->files.term = session->term = term_new(size);
    session->redaction = live_redaction_new(session->term);
    session->started_at = monotonic_now();
    session->revision.may_be_stale = true;
    session_revision(session);
    session->marks = (struct observer){TERM_MARK, see_mark, session, NULL};
    term_observe(session->term, &session->marks);
    shell_watch_open(&session->shells, session->term, &session->child, session->command);
    if (!console_is_interactive(&session->console) && session->console.out.fd < 0)
        since_input_open(&session->since_input, session->term);
    if (session->command)
        live_redaction_learn(session->redaction, session->command);
    session->pty = (struct descriptor){poll_pty, serve_pty, session};
    session->keyboard = (struct descriptor){poll_keyboard, serve_keyboard, session};
    session->display = (struct descriptor){poll_write_queue, NULL, &session->console.out};
    session->cast_file =
        (struct descriptor){poll_write_queue, NULL, &session->files.cast.write_queue};
    session->hook = (struct loop_hook){STAGE_STORE, flush_all, session};
    loop_add_descriptor(session->loop, &session->pty);
    loop_add_descriptor(session->loop, &session->keyboard);
    loop_add_descriptor(session->loop, &session->display);
    loop_add_descriptor(session->loop, &session->cast_file);
    loop_add_hook(session->loop, &session->hook);
}

void session_close(struct session *session)
{
    /* A tool that finds the name gone takes the run for ended, so unlock the files first. */
    run_files_unmark_live(&session->files);
    registry_release(&session->name_lock);
    run_files_tell_failures(&session->files);
    publish(session, (struct session_event){.kind = SESSION_CLOSING});
    run_files_close(&session->files);
}

void session_free(struct session *session)
{
    console_close(&session->console);
    run_files_close(&session->files);
    registry_release(&session->name_lock);
    write_queue_close(&session->input.write_queue);
    pacer_free(&session->pacer);
    since_input_free(&session->since_input);
    shell_watch_free(&session->shells);
    buf_free(&session->nested_shells);
    child_close(&session->child);
    live_redaction_free(session->redaction);
    term_free(session->term);
    buf_free(&session->answers);
    buf_free(&session->tee);
    buf_free(&session->secret_line);
    free(session->command);
}
