#include "record/ops/answer_keys.h"

#include <stdlib.h>

/* For the program to take the key; and then, for it to have done with it. */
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

bool answer_may_be_one_key(const struct session *session, const char *text)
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

static void release(struct task *task)
{
    free(((struct input_task *)task->state)->user);
}

/* `due` is when the key went, and `count` the session's inputs then. */
micros answer_feed(struct task *task, struct input_task *input_task)
{
    struct session *session = task->session;
    const char *text = json_text(task->request, "data");
    size_t first = first_key_length(text);
    micros now = monotonic_now();
    if (!input_task->user) {
        struct cursor_place *place = mem_alloc(1, sizeof *place);
        *place = cursor_place(session);
        input_task->user = place;
        input_task->due = now;
        input_task->count = session->inputs;
        task->release = release;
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
