#include "record/ops/input_task.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "record/clock/steady_clock.h"
#include "record/ops/op_handlers.h"
#include "record/ops/output_reply.h"

/* After this the input is still paced, but the reply does not wait for that. */
#define PACING_TIMEOUT (2 * SECOND)
#define DEFAULT_TIMEOUT (5 * SECOND)

/* How long the screen must rest. */
#define WHEN_LISTENING (150 * MILLISECOND)
#define WHEN_CHANGED (300 * MILLISECOND)
#define WHEN_UNCHANGED (500 * MILLISECOND)
#define WHEN_WORKING (2 * SECOND)
#define POLL_INTERVAL (10 * MILLISECOND)

micros input_task_timeout(const cJSON *request)
{
    return json_flag(request, "settle") ? request_millis(request, "timeoutMs", DEFAULT_TIMEOUT)
                                        : PACING_TIMEOUT;
}

enum progress { IS_CHANGING, WORKS_IN_SILENCE, HAS_SETTLED };

/* Behind a slow link, the echo of a command can come well before that of its Enter. */
static bool awaits_enter(const struct task *task, const struct input_task *input_task)
{
    const char *sent = input_task->expects_echo ? json_text(task->request, "data") : NULL;
    if (!sent || !*sent || !input_task->began_at_prompt)
        return false;
    const struct screen *screen = term_screen(task->session->term);
    struct line line = {0};
    line_read(&line, screen->grid, screen->cursor.y);
    bool is_last = text_ends_with(buf_string(&line.text), sent);
    line_free(&line);
    return is_last;
}

static enum progress judge_progress(struct task *task, struct input_task *input_task, micros rest)
{
    struct session *session = task->session;
    if (!session->child.alive)
        return HAS_SETTLED;
    if (term_is_updating(session->term) || (rest < WHEN_WORKING && awaits_enter(task, input_task)))
        return IS_CHANGING;
    prompt_watch_update(&input_task->prompt, session);
    if (input_task->prompt.is_asking)
        return input_task->prompt.readers == READERS_BLOCK || rest >= WHEN_LISTENING ? HAS_SETTLED
                                                                                     : IS_CHANGING;
    bool has_changed = session->revision.count != input_task->revision_before;
    if (rest < (has_changed ? WHEN_CHANGED : WHEN_UNCHANGED))
        return IS_CHANGING;
    enum readers readers = readers_probe(&session->child);
    if (readers == READERS_WORK || (readers == READERS_UNKNOWN && input_task->began_at_prompt)) {
        input_task->worked_at = monotonic_now();
        return WORKS_IN_SILENCE;
    }
    /* The result of that work is about to be printed, or passed on by a relay. */
    if (monotonic_now() - input_task->worked_at < WHEN_UNCHANGED)
        return IS_CHANGING;
    return session_has_unread_input(session) && rest < WHEN_WORKING ? IS_CHANGING : HAS_SETTLED;
}

/* An explicit timeout also covers a program that works in silence. */
static micros settle(struct task *task, struct input_task *input_task, micros deadline)
{
    struct session *session = task->session;
    uint64_t revision = session_revision(session);
    micros now = monotonic_now();
    micros rest = now - MAX(session->revision.changed_at, input_task->released_at);
    enum progress progress =
        input_task->released_at ? judge_progress(task, input_task, rest) : IS_CHANGING;
    bool gives_up = now >= deadline || (progress == WORKS_IN_SILENCE && rest >= WHEN_WORKING &&
                                        !json_get(task->request, "timeoutMs"));
    if (progress != HAS_SETTLED && !gives_up)
        return MIN(deadline, now + POLL_INTERVAL);
    cJSON_AddBoolToObject(task->reply, "changed", revision != input_task->revision_before);
    cJSON_AddBoolToObject(task->reply, "settled", progress == HAS_SETTLED);
    if (progress == WORKS_IN_SILENCE)
        cJSON_AddTrueToObject(task->reply, "working");
    const struct sent_command *sent = &session->shells.sent;
    if (sent->has_ended && sent->end >= input_task->began_at)
        json_add_count(task->reply, "status", sent->status);
    task->has_failed =
        !op_read(task) ||
        !task_add_reaction(task, &input_task->output,
                           input_task->expects_echo ? json_text(task->request, "data") : NULL);
    return 0;
}

/* Only the demo's own steps are on its clock. */
static struct steady_clock *clock_of(const struct task *task)
{
    return task->caller->is_on_clock ? task->session->clock : NULL;
}

micros input_task_await(struct task *task, const struct input_task *input_task)
{
    if (clock_of(task))
        return steady_clock_await(clock_of(task));
    return monotonic_now() < input_task->due ? input_task->due : 0;
}

void input_task_note_key(struct task *task, struct input_task *input_task, micros until_next)
{
    input_task->due += until_next;
    if (clock_of(task)) {
        session_feed(task->session);
        steady_clock_note_action(clock_of(task), true);
        steady_clock_pace(clock_of(task), until_next);
    }
}

static micros advance(struct task *task)
{
    struct input_task *input_task = task->state;
    struct session *session = task->session;
    if (!input_task->fed_at) {
        micros due = input_task->feed ? input_task->feed(task, input_task) : 0;
        if (due || task->has_failed)
            return due;
        input_task->fed_at = monotonic_now();
        task->has_queued_input = true;
        input_task->last_piece = session->pacer.added;
    }
    micros pacing_due = session_feed(session);
    if (!input_task->released_at && session->pacer.released >= input_task->last_piece)
        input_task->released_at = monotonic_now();
    micros deadline = input_task->fed_at + input_task_timeout(task->request);
    if (json_flag(task->request, "settle"))
        return settle(task, input_task, deadline);
    return input_task->released_at || monotonic_now() >= deadline ? 0 : MIN(deadline, pacing_due);
}

void input_task_release(struct task *task)
{
    struct input_task *input_task = task->state;
    new_output_free(&input_task->output);
    free(input_task->owned);
}

struct input_task *input_task_begin(struct task *task,
                                    micros (*feed)(struct task *, struct input_task *))
{
    session_catch_up(task->session);
    struct input_task *input_task = mem_alloc(1, sizeof *input_task);
    *input_task = (struct input_task){feed, .due = monotonic_now(), .prompt.is_awaited = true};
    if (json_flag(task->request, "settle")) {
        input_task->revision_before = session_revision(task->session);
        input_task->began_at_prompt = session_question(task->session).class >= CLASS_SHELL;
        input_task->began_at = session_time(task->session);
        input_task->expects_echo = json_is(task->request, "op", "send") &&
                                   !cJSON_IsFalse(json_get(task->request, "enter")) &&
                                   !child_at_password_prompt(&task->session->child);
        new_output_begin(&input_task->output, task->session->term,
                         term_char_count(task->session->term));
    }
    task->release = input_task_release;
    task->state = input_task;
    task->advance = advance;
    return input_task;
}
