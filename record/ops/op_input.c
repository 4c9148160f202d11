#include <stdlib.h>
#include <unistd.h>

#include "record/clock/steady_clock.h"
#include "record/credential/credential.h"
#include "record/ops/input_task.h"
#include "record/ops/op_handlers.h"
#include "record/ops/replies.h"
#include "replay/term/input.h"

/* How long the program gets to read a key, and then to react to it. */
#define LONGEST_REACTION SECOND
#define REST (150 * MILLISECOND)
#define POLL_INTERVAL (10 * MILLISECOND)

/* The echo of a key takes two cells at most. */
enum { WIDEST_ECHO = 2 };

struct cursor_place {
    uint64_t row;
    int x;
};

static size_t first_key_length(const char *text)
{
    uint32_t code;
    return *text ? text_decode(text, strlen(text), &code) : 0;
}

static bool answer_may_be_one_key(const struct session *session, const char *text)
{
    if (!*text || child_reads_lines(&session->child))
        return false;
    enum question_class class = session_question(session).class;
    return class == CLASS_YES_NO || class == CLASS_ENTER || !text[first_key_length(text)];
}

static struct cursor_place cursor_place(const struct session *session)
{
    const struct screen *screen = term_screen(session->term);
    return (struct cursor_place){screen->grid->screen[screen->cursor.y]->id, screen->cursor.x};
}

/* A program that edits a line shows the key, or something in its place, and goes on listening. */
static bool awaits_line(const struct task *task, const struct input_task *input_task)
{
    const struct session *session = task->session;
    const struct cursor_place *before = input_task->user;
    struct cursor_place now = cursor_place(session);
    bool has_reacted = session->last_output > input_task->due;
    if (!session->child.alive || session->inputs != input_task->count ||
        child_reads_lines(&session->child) || now.row != before->row ||
        now.x > before->x + WIDEST_ECHO || !(has_reacted || json_flag(task->request, "secret")))
        return false;
    enum readers readers = readers_probe(&session->child);
    return readers != READERS_WORK && readers != READERS_POLL;
}

/*
 * Answers a program in raw mode, which may read a single key or edit a line. One key goes ahead.
 * The rest, and Enter, follow only if the question still stands, as they would answer the next.
 */
static micros answer_feed(struct task *task, struct input_task *input_task)
{
    struct session *session = task->session;
    const char *text = json_text(task->request, "data");
    size_t first = first_key_length(text);
    micros now = monotonic_now();
    if (!input_task->user) {
        struct cursor_place *place = mem_alloc(1, sizeof *place);
        *place = cursor_place(session);
        input_task->user = input_task->owned = place;
        input_task->due = now;
        input_task->count = session->inputs;
        pacer_add(&session->pacer, PIECE_TEXT, text, first);
    }
    session_feed(session);
    session_catch_up(session);
    bool has_rested = session->last_output > input_task->due && now - session->last_output >= REST;
    if (session->child.alive && !has_rested && now - input_task->due < LONGEST_REACTION)
        return now + POLL_INTERVAL;
    if (awaits_line(task, input_task)) {
        pacer_add(&session->pacer, PIECE_TEXT, text + first, strlen(text + first));
        session_press(session, (struct key){.name = KEY_ENTER});
    }
    return 0;
}

enum { MAX_UNREAD_INPUT = 64000000, DEFAULT_KEY_MILLIS = 70 };

/* Logs how the text was entered, for clips that show the keys. */
static void describe_manner(cJSON *entry, const cJSON *request)
{
    const char *op = json_text(request, "op");
    double delay = json_number(request, "delayMs", 0);
    if (text_choice("type", op) == 0)
        cJSON_AddTrueToObject(entry, "typed");
    if (text_choice("send|run", op) >= 0 && !cJSON_IsFalse(json_get(request, "enter")))
        cJSON_AddTrueToObject(entry, "enter");
    if (text_choice("keys", op) == 0 && delay > 0)
        cJSON_AddNumberToObject(entry, "delayMs", delay);
}

bool input_admit(struct task *task, const char *type, const char *key, const char *logged_as,
                 const char *shown)
{
    struct session *session = task->session;
    if (session_queued_input(session) > MAX_UNREAD_INPUT)
        return fail(&task->err, "the command has over 64 MB of input that it has not read");
    session_catch_up(session);
    cJSON *entry = run_files_entry(&session->files, type, task->source);
    if (json_flag(task->request, "secret") || json_flag(task->request, "unlogged") ||
        child_at_password_prompt(&session->child) ||
        screen_asks_for_secret(term_screen(session->term))) {
        cJSON_AddTrueToObject(entry, "secret");
        shown = NULL;
    } else {
        json_add_copy(entry, logged_as, json_get(task->request, key));
    }
    if (json_integer(task->request, "repeat", 1) != 1)
        json_add_count(entry, "repeat", json_integer(task->request, "repeat", 1));
    if (!json_get(entry, "secret"))
        describe_manner(entry, task->request);
    run_files_log_if_shown(&session->files, entry, logged_as, shown);
    return true;
}

void input_expect_echo(struct task *task, const char *typed)
{
    struct session *session = task->session;
    bool is_asked_for = screen_asks_for_secret(term_screen(session->term)) &&
                        session_question(session).class == CLASS_PASSWORD;
    session_expect_echo(session, typed);
    if (json_flag(task->request, "secret") || is_asked_for)
        session_keep_secret(session, typed);
}

static bool admit_text(struct task *task, const char *ending)
{
    const char *text = json_text(task->request, "data");
    live_redaction_learn(task->session->redaction, text);
    if (!input_admit(task, "send", "data", "text", text))
        return false;
    char *typed = format_string("%s%s", text, ending);
    input_expect_echo(task, typed);
    free(typed);
    return true;
}

/* A lone arrow may be the input box of any program. */
static enum piece_kind kind_of_text(const struct session *session)
{
    if (child_reads_lines(&session->child))
        return PIECE_TEXT;
    if (session->clock && session->clock->drives_shell &&
        tcgetpgrp(session->child.master) == session->child.pid)
        return PIECE_LINE_TEXT;
    struct question question = session_question(session);
    const struct row *row = term_screen(session->term)->grid->screen[question.row];
    bool is_named_repl =
        question.class == CLASS_REPL && row_text(row, 0) != ' ' && row_text(row, 1) != ' ';
    return question.class == CLASS_SHELL || is_named_repl ? PIECE_LINE_TEXT : PIECE_TEXT;
}

static bool check_question(struct task *task)
{
    struct open_question open;
    if (!cJSON_IsNumber(json_get(task->request, "question")))
        return true;
    if (!tasks_have_question(task->tasks, &open) ||
        (double)open.id != json_number(task->request, "question", 0))
        return fail(&task->err, "that question is no longer open");
    if (strcmp(open.class, "password") == 0)
        json_set(task->request, "secret", cJSON_CreateTrue());
    return true;
}

bool op_send(struct task *task)
{
    if (!check_question(task))
        return false;
    if (json_text(task->request, "cred"))
        return op_send_credential(task);
    const char *text = json_text(task->request, "data");
    bool enters = !cJSON_IsFalse(json_get(task->request, "enter"));
    bool is_answer = json_get(task->request, "question") || task->caller->answers_questions;
    bool may_need_no_enter = is_answer && enters && answer_may_be_one_key(task->session, text);
    input_task_begin(task, may_need_no_enter ? answer_feed : NULL);
    if (!admit_text(task, enters ? "\n" : ""))
        return false;
    if (may_need_no_enter)
        return true;
    pacer_add(&task->session->pacer, kind_of_text(task->session), text, strlen(text));
    if (enters)
        session_press(task->session, (struct key){.name = KEY_ENTER});
    return true;
}

bool check_send(const cJSON *request, struct error *err)
{
    const char *ref = json_text(request, "cred");
    if (ref)
        return credential_check_ref(ref, err);
    return json_text(request, "data") || fail(err, "send needs TEXT: \"data\" must be a string");
}

bool input_paste(struct task *task)
{
    const char *text = json_text(task->request, "data");
    if (strstr(text, "\033[201~"))
        return fail(&task->err, "the text holds the sequence that ends a paste; use send for it");
    if (!admit_text(task, ""))
        return false;
    struct buf paste = {0};
    term_encode_paste(task->session->term, text, &paste);
    pacer_add(&task->session->pacer, kind_of_text(task->session), paste.data, paste.length);
    buf_free(&paste);
    return true;
}

/* The keys before a paste may turn bracketed paste on or off, so the program first acts on them. */
static micros paste_when_ready(struct task *task, struct input_task *input_task)
{
    (void)input_task;
    struct session *session = task->session;
    micros now = monotonic_now();
    session_feed(session);
    if (now < session->pacer.released_at + LONGEST_REACTION &&
        !child_reads_lines(&session->child)) {
        bool is_unread = session->pacer.first || child_has_unread_input(&session->child);
        enum readers readers = readers_probe(&session->child);
        if (is_unread || readers == READERS_WORK || readers == READERS_POLL)
            return now + 2 * MILLISECOND;
    }
    task->has_failed = !input_paste(task);
    return 0;
}

bool op_paste(struct task *task)
{
    input_task_begin(task, paste_when_ready);
    return true;
}

static double seconds_a_key(const cJSON *request)
{
    return json_number(request, "delayMs", DEFAULT_KEY_MILLIS) / 1000;
}

micros longest_typing(const cJSON *request)
{
    const char *text = json_text(request, "data");
    bool types = text && strcmp(json_text(request, "op"), "type") == 0;
    return types ? micros_from_seconds(2 * seconds_a_key(request) * (double)strlen(text)) : 0;
}

/*
 * The delay depends only on the key's number, so it is the same on every run and reveals no text.
 */
static double pace_of(const struct task *task, uint64_t count)
{
    bool is_exact = task->session->clock && json_get(task->request, "delayMs");
    return is_exact ? 1 : 0.7 + 0.6 * (double)(mem_hash(&count, sizeof count) % 1000) / 1000;
}

static micros type_text(struct task *task, struct input_task *input_task)
{
    const char *text = json_text(task->request, "data");
    double seconds = seconds_a_key(task->request);
    enum piece_kind kind = kind_of_text(task->session);
    for (const char *next; *(next = text + input_task->offset);) {
        micros due = input_task_await(task, input_task);
        if (!task->session->child.alive)
            return task_fail(task, COMMAND_HAS_ENDED);
        if (due)
            return due;
        uint32_t code;
        size_t length =
            seconds > 0 ? text_decode(next, strnlen(next, UTF8_MAX), &code) : strcspn(next, "\n");
        if (*next == '\n')
            session_press(task->session, (struct key){.name = KEY_ENTER});
        else
            pacer_add(&task->session->pacer, kind, next, length);
        input_task->offset += MAX(length, 1);
        input_task_note_key(task, input_task,
                            micros_from_seconds(seconds * pace_of(task, ++input_task->count)));
    }
    return task->session->clock ? 0 : input_task_await(task, input_task);
}

bool op_type(struct task *task)
{
    input_task_begin(task, type_text);
    return admit_text(task, "");
}
