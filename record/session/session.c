#include "record/session/session.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    BATCH = 1 << 16,
    /* More than a PTY holds, yet a bound, as a background process may go on writing. */
    CATCH_UP = 1 << 18,
    MAX_UNREAD_ANSWERS = 1 << 22,
    MAX_ATTACHED_BACKLOG = 1 << 21,
};

void session_init(struct session *session)
{
    *session = (struct session){.child = {.master = -1, .slave = -1, .exit_code = -1}};
    tape_init(&session->tape);
    console_open(&session->console, (struct console_plan){.headless = true});
    feeder_open(&session->feeder, &session->child);
}

void session_free(struct session *session)
{
    console_close(&session->console);
    tape_close(&session->tape);
    registry_release(&session->claim);
    outlet_close(&session->feeder.outlet);
    child_close(&session->child);
    term_free(session->term);
    buf_free(&session->answers);
    buf_free(&session->echo);
    free(session->command);
}

void session_add_caller(struct session *session, struct caller *caller, int fd, const char *source)
{
    *caller = (struct caller){.next = session->callers, .source = source};
    outlet_open(&caller->replies, fd);
    session->callers = caller;
}

void caller_end_task(struct caller *caller)
{
    wait_free(&caller->wait);
    cJSON_Delete(caller->request);
    caller->request = NULL;
    caller->task = TASK_NONE;
}

void session_remove_caller(struct session *session, struct caller *caller)
{
    if (caller->task == TASK_ATTACHED)
        tape_log(&session->tape, tape_entry(&session->tape, "detach", caller->source));
    struct caller **link = &session->callers;
    while (*link != caller)
        link = &(*link)->next;
    *link = caller->next;
    caller_end_task(caller);
    outlet_close(&caller->replies);
}

static enum line_interest show_line_to_waits(void *user, struct line *line, enum line_fate fate)
{
    (void)fate;
    for (struct caller *caller = ((struct session *)user)->callers; caller; caller = caller->next)
        wait_see_line(&caller->wait, line);
    return RECALL_NEVER;
}

static void echo_to_attached(struct session *session)
{
    for (struct caller *caller = session->callers; caller; caller = caller->next) {
        struct outlet *out = &caller->replies;
        if (caller->task != TASK_ATTACHED)
            continue;
        buf_add(&out->queue, session->echo.data, session->echo.length);
        /* A viewer that falls behind skips ahead to the present. */
        if (outlet_pending(out) > MAX_ATTACHED_BACKLOG) {
            out->queue.length = out->sent;
            term_write_state(session->term, &out->queue);
        }
    }
    session->echo.length = 0;
}

static void emulate(struct session *session, micros time, const char *bytes, size_t length)
{
    bool searched = false;
    bool attached = false;
    for (const struct caller *caller = session->callers; caller; caller = caller->next) {
        searched |= caller->wait.pattern != NULL;
        attached |= caller->task == TASK_ATTACHED;
    }
    struct term_hooks *hooks = term_hooks(session->term);
    hooks->echo = attached ? &session->echo : NULL;
    hooks->replies = console_is_interactive(&session->console) ? NULL : &session->answers;
    term_watch(session->term, searched ? show_line_to_waits : NULL, session);
    term_write(session->term, time, bytes, length);
    if (outlet_pending(&session->feeder.outlet) < MAX_UNREAD_ANSWERS)
        feeder_add(&session->feeder, session->answers.data, session->answers.length);
    session->answers.length = 0;
    echo_to_attached(session);
}

size_t session_pump(struct session *session)
{
    char bytes[BATCH];
    ssize_t length = read(session->child.master, bytes, sizeof bytes);
    if (length <= 0)
        return 0;
    if (session->console.out.fd >= 0) {
        buf_add(&session->console.out.queue, bytes, length);
        outlet_flush(&session->console.out);
    }
    session->last_output = monotonic_now();
    micros time = tape_time(&session->tape);
    tape_output(&session->tape, time, bytes, length);
    emulate(session, time, bytes, length);
    return length;
}

static void drain(struct session *session)
{
    for (size_t total = 0, length = 1; length > 0 && total < CATCH_UP; total += length)
        length = session_pump(session);
}

void session_catch_up(struct session *session)
{
    if (session->child.alive && outlet_pending(&session->console.out) < CATCH_UP)
        drain(session);
}

void session_type_unlogged(struct session *session, const char *bytes, size_t length,
                           const char *source)
{
    feeder_add(&session->feeder, bytes, length);
    feeder_flush(&session->feeder, session->last_output);
    cJSON *entry = tape_entry(&session->tape, "stdin", source);
    json_add_count(entry, "bytes", (int64_t)length);
    tape_log(&session->tape, entry);
}

void session_resize(struct session *session, struct size size, const char *source)
{
    session_catch_up(session);
    tape_resize(&session->tape, size, source);
    term_resize(session->term, size);
    child_resize(&session->child, size);
}

void session_kill(struct session *session, const char *source, const char *reason)
{
    if (!session->child.alive || session->child.ending_since)
        return;
    cJSON *entry = tape_entry(&session->tape, "kill", source);
    json_add_text(entry, "reason", reason);
    tape_log(&session->tape, entry);
    child_begin_ending(&session->child);
}

void session_note_exit(struct session *session)
{
    drain(session);
    tape_freeze(&session->tape);
    session->ended_at = tape_time(&session->tape);
    /* A killed program had no chance to leave the user's terminal in order. */
    if (session->child.signal && session->console.stdout_is_terminal)
        term_write_release(session->term, &session->console.out.queue);
}

micros session_time(const struct session *session)
{
    return session->child.alive ? tape_time(&session->tape) : session->ended_at;
}
