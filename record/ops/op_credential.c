#include "record/ops/op_handlers.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "record/credential/credential.h"
#include "record/ops/input_task.h"
#include "record/ops/replies.h"

#define PROMPT_TIMEOUT (2 * SECOND)
/* Long enough for an echo to come back over ssh. */
#define ECHO_TIMEOUT (400 * MILLISECOND)

enum phase { AWAITING_PROMPT, FETCHING, PROBING };

struct secret_typing {
    enum phase phase;
    struct fetch fetch;
    size_t shown_before; /* how often the screen had the character that went ahead */
};

static micros refuse(struct task *task, const char *why)
{
    return task_fail(task, "%s was not typed: %s", json_text(task->request, "cred"), why);
}

/* Asks the kernel again, as fetching the credential took time. */
static bool is_at_hiding_prompt(const struct session *session, micros *due)
{
    struct prompt_watch prompt = {.is_awaited = true};
    *due = prompt_watch_update(&prompt, session);
    return prompt.is_asking &&
           (child_at_password_prompt(&session->child) ||
            (prompt.question.class == CLASS_PASSWORD && !child_echoes(&session->child)));
}

static micros type_rest(struct task *task, struct input_task *input_task)
{
    struct secret_typing *typing = input_task->user;
    const struct buf *value = &typing->fetch.value;
    struct session *session = task->session;
    pacer_add(&session->pacer, PIECE_TEXT, value->data + input_task->offset,
              value->length - input_task->offset);
    if (!cJSON_IsFalse(json_get(task->request, "enter")))
        session_press(session, (struct key){.name = KEY_ENTER});
    cJSON *entry = run_files_entry(&session->files, "send", task->source);
    cJSON_AddTrueToObject(entry, "secret");
    json_add_text(entry, "ref", json_text(task->request, "cred"));
    run_files_log(&session->files, entry);
    return 0;
}

/* A program that repaints its question prints the same letters again, so they are counted. */
static size_t count_on_screen(const struct term *term, const char *text, size_t length)
{
    const struct grid *grid = term_screen(term)->grid;
    struct buf shown = {0};
    for (int y = 0; y < grid->rows; y++)
        row_write_text(grid->screen[y], 0, grid->screen[y]->length, &shown);
    size_t count = 0;
    const char *at = buf_string(&shown);
    for (const char *end = at + shown.length; (at = memmem(at, end - at, text, length)); at++)
        count++;
    buf_free(&shown);
    return count;
}

/*
 * In raw mode we cannot tell whether the program echoes, so one character is sent first as a test.
 */
static micros begin_typing(struct task *task, struct input_task *input_task)
{
    struct secret_typing *typing = input_task->user;
    struct session *session = task->session;
    const char *value = buf_string(&typing->fetch.value);
    session_expect_echo(session, "");
    session_keep_secret(session, value);
    size_t stars = strspn(value, "* ");
    if (child_at_password_prompt(&session->child) || !value[stars])
        return type_rest(task, input_task);
    uint32_t code;
    input_task->offset = stars + text_decode(value + stars, strlen(value + stars), &code);
    pacer_add(&session->pacer, PIECE_TEXT, value, input_task->offset);
    typing->phase = PROBING;
    typing->shown_before = count_on_screen(session->term, value, input_task->offset);
    return input_task->due = monotonic_now() + ECHO_TIMEOUT;
}

static micros end_probe(struct task *task, struct input_task *input_task)
{
    const struct secret_typing *typing = input_task->user;
    struct session *session = task->session;
    if (monotonic_now() < input_task->due)
        return input_task->due;
    session_catch_up(session);
    if (count_on_screen(session->term, typing->fetch.value.data, input_task->offset) <=
        typing->shown_before)
        return type_rest(task, input_task);
    for (size_t left = strspn(typing->fetch.value.data, "* ") + 1; left > 0; left--)
        session_press(session, (struct key){.name = KEY_BACKSPACE});
    return refuse(task, "the prompt shows what is typed");
}

static micros feed(struct task *task, struct input_task *input_task)
{
    struct secret_typing *typing = input_task->user;
    if (!task->session->child.alive)
        return refuse(task, COMMAND_HAS_ENDED);
    if (typing->phase == PROBING)
        return end_probe(task, input_task);
    micros due;
    if (typing->phase == AWAITING_PROMPT && !is_at_hiding_prompt(task->session, &due)) {
        micros deadline = input_task->due + PROMPT_TIMEOUT;
        return monotonic_now() < deadline
                   ? MIN(due, deadline)
                   : refuse(task, "there is no prompt that hides what is typed");
    }
    if (typing->phase == AWAITING_PROMPT) {
        typing->phase = FETCHING;
        fetch_begin(&typing->fetch, json_text(task->request, "cred"),
                    json_text(task->request, "data"));
    }
    if ((due = fetch_advance(&typing->fetch)))
        return due;
    task->has_failed = !fetch_check(&typing->fetch, &task->err);
    if (task->has_failed)
        return 0;
    return is_at_hiding_prompt(task->session, &due) ? begin_typing(task, input_task)
                                                    : refuse(task, "the prompt has gone");
}

static void release(struct task *task)
{
    struct secret_typing *typing = ((struct input_task *)task->state)->user;
    fetch_free(&typing->fetch);
    free(typing);
    input_task_release(task);
}

bool op_send_credential(struct task *task)
{
    input_task_begin(task, feed)->user = mem_alloc(1, sizeof(struct secret_typing));
    task->release = release;
    return true;
}
