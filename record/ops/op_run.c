#include "record/ops/op_handlers.h"
#include "replay/analysis/transcriber.h"

/* How long a shell has to be quiet before we conclude that what we wait for will not come. */
#define TIMEOUT (2 * SECOND)
#define SHORT_TIMEOUT (300 * MILLISECOND)
/* The terminal's modes change without an event. */
#define POLL_INTERVAL (20 * MILLISECOND)

enum { MAX_OUTPUT = 64000000 };

struct run_state {
    struct task *task;
    micros deadline;
    bool is_sent, is_continued, is_back_at_prompt;
    struct observer observer;
    struct transcriber transcriber;

    bool has_begun, has_ended;
    micros start, end;
    int status;
    struct buf output;
    bool is_truncated;
};

static void take_piece(void *user, const struct transcript_row *piece)
{
    struct run_state *running = user;
    struct buf *output = &running->output;
    if (running->is_truncated)
        return;
    running->is_truncated = output->length + piece->blank_lines > MAX_OUTPUT;
    buf_add_repeated(output, '\n', MIN(piece->blank_lines, MAX_OUTPUT));
    if (piece->row)
        row_write_text(piece->row, piece->from, piece->to, output);
    if (piece->ends || running->is_truncated)
        buf_add_char(output, '\n');
}

/* Several pasted commands count as one, from the start of the first to the end of the last. */
static void see_mark(void *user, const struct term_event *event)
{
    struct run_state *running = user;
    const struct mark *mark = event->mark;
    if (running->is_back_at_prompt)
        return;
    if (mark->kind == MARK_COMMAND && !running->has_begun) {
        running->has_begun = true;
        running->start = mark->at.time;
        running->transcriber =
            (struct transcriber){take_piece, running, .is_narrowed = true, mark->at.char_count,
                                 .keeps_leading_blanks = true};
        transcriber_begin(&running->transcriber, running->task->session->term);
    }
    if (mark->kind == MARK_COMMAND) {
        running->has_ended = false;
        running->transcriber.chars_to = UINT64_MAX;
    }
    bool ends = mark->kind == MARK_COMMAND_END || mark->kind == MARK_PROMPT;
    if (ends && running->has_begun && !running->has_ended) {
        running->has_ended = true;
        running->end = mark->at.time;
        running->status = mark->status;
        running->transcriber.chars_to = mark->at.char_count;
    }
    running->is_continued = mark->kind == MARK_CONTINUATION;
    running->is_back_at_prompt = mark->kind == MARK_PROMPT && running->has_ended;
}

static micros quiet_for(const struct session *session)
{
    micros since = MAX(session->last_output, session->input.last_fed);
    return session_has_unread_input(session) ? 0
                                             : monotonic_now() - MAX(since, session->started_at);
}

/* A job in the background may have printed lines after the prompt. */
static bool is_at_empty_prompt(const struct session *session)
{
    return term_is_at_empty_prompt(session->term) ||
           (term_shell_phase(session->term) == SHELL_READING &&
            term_screen(session->term)->cursor.x == 0 &&
            session->input.last_typed < session->prompted_at);
}

/* Input that came after the prompt was drawn may not have shown yet. */
static bool is_ready(const struct session *session)
{
    bool is_settled =
        session->input.last_typed < session->prompted_at && !child_reads_lines(&session->child);
    return !session->runner && !session_has_unread_input(session) && is_at_empty_prompt(session) &&
           (is_settled || quiet_for(session) > SHORT_TIMEOUT);
}

/* Why the shell will not show a prompt, or NULL if it still may. */
static const char *why_no_prompt(const struct session *session)
{
    enum shell_phase phase = term_shell_phase(session->term);
    bool reads_keys = !child_reads_lines(&session->child);
    bool is_stuck = !session->runner && quiet_for(session) > TIMEOUT;
    if (is_stuck && phase == SHELL_UNMARKED && session->expects_marks && reads_keys)
        return "the shell does not mark its commands (OSC 133), so their end cannot be told: that "
               "happens in a bash before 4.4, and if its start-up files make PROMPT_COMMAND, PS0 "
               "or "
               "PS1 read-only, set -v, or start another program; use send and wait";
    if (is_stuck && phase == SHELL_UNMARKED && !session->expects_marks)
        return "the program does not mark its commands (OSC 133), so their end cannot be told: "
               "reel-record adds marks only to an interactive bash, zsh or fish that it starts, "
               "unless --no-shell-marks is given; use send and wait";
    if (is_stuck && phase == SHELL_RUNNING && reads_keys)
        return "the shell is running a program that reads keys; use send and wait, or end it";
    if (is_stuck && phase == SHELL_READING)
        return "there is text at the prompt already; clear it with the key ctrl-c";
    return NULL;
}

static bool conclude(struct task *task, bool timed_out)
{
    struct run_state *running = task->state;
    struct session *session = task->session;
    if (running->transcriber.term)
        transcriber_end(&running->transcriber);
    if (!running->has_ended) {
        running->end = running->has_begun ? session_time(session) : 0;
        running->status = timed_out ? -1 : session->child.exit_code;
    }
    struct redact_options options = request_redaction(task->request);
    bool redacts = redact_is_wanted(&options);
    size_t count = 0;
    bool ok = !redacts || live_redaction_mask_lines(session->redaction, &options, &running->output,
                                                    &count, &task->err);
    redact_options_free(&options);
    json_add_text(task->reply, "output", buf_string(&running->output));
    json_add_count(task->reply, "status", running->status);
    json_add_count(task->reply, "durationMs", (running->end - running->start) / MILLISECOND);
    if (timed_out) {
        cJSON_AddTrueToObject(task->reply, "timedOut");
        cJSON_AddBoolToObject(task->reply, "sent", running->is_sent);
    }
    if (running->is_truncated)
        cJSON_AddTrueToObject(task->reply, "truncated");
    if (redacts)
        json_add_count(task->reply, "masked", (int64_t)count);
    return ok;
}

static void enter_line(struct task *task, struct run_state *running)
{
    session_press(task->session, (struct key){.name = KEY_ENTER});
    running->is_sent = true;
    task->session->runner = task->id;
    term_observe(task->session->term, &running->observer);
}

static bool await_prompt(struct task *task)
{
    struct run_state *running = task->state;
    struct session *session = task->session;
    if (!session->child.alive)
        return fail(&task->err, COMMAND_HAS_ENDED);
    if (!is_ready(session))
        return !why_no_prompt(session) || fail(&task->err, "%s", why_no_prompt(session));
    if (!input_paste(task))
        return false;
    enter_line(task, running);
    return true;
}

/* The shell is left at an empty prompt. */
static bool check_line_was_taken(struct task *task)
{
    const struct run_state *running = task->state;
    struct session *session = task->session;
    enum shell_phase phase = term_shell_phase(session->term);
    if (phase == SHELL_RUNNING || phase == SHELL_BETWEEN || child_reads_lines(&session->child) ||
        quiet_for(session) < (running->is_continued ? SHORT_TIMEOUT : TIMEOUT))
        return true;
    if (phase == SHELL_READING && term_is_at_empty_prompt(session->term))
        return fail(&task->err, "the shell ran nothing; read the screen for why");
    session_press(session, (struct key){KEY_CHARACTER, 'c', WITH_CTRL});
    return fail(&task->err, "the shell did not take the line, which may have a syntax error, or a "
                            "quote or block that is not closed; it was cancelled");
}

static micros advance(struct task *task)
{
    struct run_state *running = task->state;
    micros now = monotonic_now();
    bool is_over = running->is_sent && (running->is_back_at_prompt || !task->session->child.alive);
    if (is_over || now >= running->deadline) {
        task->has_failed = !conclude(task, !is_over && !running->has_ended);
        return 0;
    }
    task->has_failed = !(running->is_sent ? check_line_was_taken(task) : await_prompt(task));
    if (task->has_failed)
        return 0;
    bool only_waits = running->is_sent && term_shell_phase(task->session->term) == SHELL_RUNNING;
    return only_waits ? running->deadline : MIN(running->deadline, now + POLL_INTERVAL);
}

static void release(struct task *task)
{
    struct run_state *running = task->state;
    term_unobserve(task->session->term, &running->observer);
    term_unobserve(task->session->term, &running->transcriber.observer);
    if (running->is_sent)
        task->session->runner = 0;
    buf_free(&running->output);
}

bool op_run(struct task *task)
{
    struct run_state *running = mem_alloc(1, sizeof *running);
    *running = (struct run_state){task, monotonic_now() + wait_timeout(task->request),
                                  .observer = {TERM_MARK, see_mark, running, NULL}};
    task->state = running;
    task->advance = advance;
    task->release = release;
    return true;
}

bool op_enter(struct task *task)
{
    op_run(task);
    struct run_state *running = task->state;
    enter_line(task, running);
    return true;
}

bool check_run(const cJSON *request, struct error *err)
{
    const char *text = json_text(request, "data");
    return text[strspn(text, " \t\r\n")] || fail(err, "there is nothing to run");
}
