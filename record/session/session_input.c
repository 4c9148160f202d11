/* The ways into a session's command: see session.h. */
#include "record/session/session.h"

#define LONGEST_ECHO (2 * SECOND)

micros session_feed(struct session *session)
{
    struct pacer *pacer = &session->pacer;
    uint64_t released = pacer->released;
    micros fed = session->input.last_fed;
    micros pacing_due = pacer_release(pacer, &session->input, session->term, session->last_output);
    if (pacer->released != released && !pacer->first &&
        (pacer->previous == PIECE_ENTER || pacer->previous == PIECE_INTERRUPT))
        session->since_input.echo.is_submitted = true;
    micros input_due = input_queue_flush(&session->input, session->last_output);
    if (session->input.last_fed != fed)
        sent_text_note_input(&session->files.sent);
    return MIN(pacing_due, input_due);
}

static void note_enter(struct session *session)
{
    session->chars_at_enter = term_char_count(session->term);
    session->secret_line.length = 0;
}

static void note_typing(struct session *session, char last)
{
    session->chars_at_input = term_char_count(session->term);
    session->inputs++;
    session->files.masked.known.echo.length = 0;
    session->typing_state.is_person = false;
    typing_state_note(&session->typing_state, term_screen(session->term), last,
                      child_reads_lines(&session->child));
}

void session_type_unlogged(struct session *session, const char *bytes, size_t length,
                           const char *source)
{
    if (length == 0)
        return;
    if (bytes_have_keys(bytes, length)) {
        note_typing(session, bytes[length - 1]);
        if (is_among(bytes[length - 1], "\r\n"))
            note_enter(session);
        session->typing_state.last_key = monotonic_now();
        session->typing_state.is_person =
            strcmp(source, "terminal") != 0 || session->console.stdin_is_terminal;
        pacer_add(&session->pacer, PIECE_LIVE, bytes, length);
    } else {
        input_queue_answer(&session->input, bytes, length);
    }
    session_feed(session);
    cJSON *entry = run_files_entry(&session->files, "stdin", source);
    json_add_count(entry, "bytes", (int64_t)length);
    run_files_log(&session->files, entry);
}

void session_expect_echo(struct session *session, const char *text)
{
    const struct child *child = &session->child;
    enum echoer echoer = child_echoes(child)        ? ECHO_BY_KERNEL
                         : child_reads_lines(child) ? ECHO_NONE
                                                    : ECHO_BY_PROGRAM;
    since_input_restart(&session->since_input, session->term, text, echoer);
    enum shell_phase phase = term_shell_phase(session->term);
    if (!session->runner && phase != SHELL_UNMARKED && phase != SHELL_RUNNING)
        shell_watch_expect(&session->shells);
    note_typing(session, (char)(*text ? text[strlen(text) - 1] : '\r'));
    if (*text && is_among(text[strlen(text) - 1], "\r\n"))
        session->chars_at_enter = term_char_count(session->term);
}

void session_keep_secret(struct session *session, const char *text)
{
    enum { LONGEST_LINE = 4096 };
    struct buf *line = &session->secret_line;
    /* A value may be sent in parts, even key by key. */
    if (session->inputs != session->inputs_at_secret + 1 || line->length > LONGEST_LINE)
        line->length = 0;
    session->inputs_at_secret = session->inputs;
    buf_add_string(line, text);
    if (line->length == 0)
        return;
    known_secrets_add(&session->files.masked.known, buf_string(line));
    if (line->length >= SHORTEST_KNOWN_SECRET)
        live_redaction_learn_value(session->redaction, line->data);
}

void session_end_old_echo(struct session *session)
{
    struct buf *echo = &session->files.masked.known.echo;
    if (echo->length > 0 && session_queued_input(session) == 0 &&
        monotonic_now() - session->input.last_fed > LONGEST_ECHO)
        echo->length = 0;
}

void session_press(struct session *session, struct key key)
{
    pacer_add_key(&session->pacer, key);
    if (key.name == KEY_ENTER) {
        session->typing_state.has_open_line = false;
        note_enter(session);
    }
}

size_t session_queued_input(const struct session *session)
{
    return session->pacer.bytes + write_queue_pending(&session->input.write_queue);
}

bool session_has_unread_input(const struct session *session)
{
    return session_queued_input(session) > 0 || child_has_unread_input(&session->child);
}
