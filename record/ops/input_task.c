#include "record/ops/input_task.h"

#include "record/clock/steady_clock.h"
#include "record/ops/op_screen.h"

/* After this the input is still paced, but the reply does not wait for that. */
#define PACING_PATIENCE (2 * SECOND)
#define DEFAULT_TIMEOUT (5 * SECOND)

/* How long the screen must rest. */
#define WHEN_LISTENING (150 * MILLISECOND)
#define WHEN_CHANGED (300 * MILLISECOND)
#define WHEN_UNCHANGED (500 * MILLISECOND)
#define WHEN_WORKING (2 * SECOND)
#define LOOK_AGAIN (10 * MILLISECOND)

micros delivery_patience(const cJSON *request)
{
    return json_flag(request, "settle") ? request_millis(request, "timeoutMs", DEFAULT_TIMEOUT)
                                        : PACING_PATIENCE;
}

enum progress { IS_CHANGING, WORKS_IN_SILENCE, HAS_SETTLED };

static enum progress judge_progress(struct delivery *delivery, struct session *session, micros rest)
{
    if (!session->child.alive)
        return HAS_SETTLED;
    if (term_is_updating(session->term))
        return IS_CHANGING;
    prompt_watch_update(&delivery->prompt, session);
    if (delivery->prompt.is_asking)
        return delivery->prompt.readers == READERS_BLOCK || rest >= WHEN_LISTENING ? HAS_SETTLED
                                                                                   : IS_CHANGING;
    bool has_changed = session->revision.count != delivery->revision_before;
    if (rest < (has_changed ? WHEN_CHANGED : WHEN_UNCHANGED))
        return IS_CHANGING;
    enum readers readers = readers_probe(&session->child);
    if (readers == READERS_WORK || (readers == READERS_UNKNOWN && delivery->began_at_prompt))
        return WORKS_IN_SILENCE;
    return session_has_unread_input(session) && rest < WHEN_WORKING ? IS_CHANGING : HAS_SETTLED;
}

/* Whoever gives a timeout means to wait that long for a program that works. */
static micros settle(struct task *task, struct delivery *delivery, micros deadline)
{
    struct session *session = task->session;
    uint64_t revision = session_revision(session);
    micros now = monotonic_now();
    micros rest = now - GREATER(session->revision.changed_at, delivery->released_at);
    enum progress progress =
        delivery->released_at ? judge_progress(delivery, session, rest) : IS_CHANGING;
    bool gives_up = now >= deadline || (progress == WORKS_IN_SILENCE && rest >= WHEN_WORKING &&
                                        !json_get(task->request, "timeoutMs"));
    if (progress != HAS_SETTLED && !gives_up)
        return LESSER(deadline, now + LOOK_AGAIN);
    cJSON_AddBoolToObject(task->reply, "changed", revision != delivery->revision_before);
    cJSON_AddBoolToObject(task->reply, "settled", progress == HAS_SETTLED);
    if (progress == WORKS_IN_SILENCE)
        cJSON_AddTrueToObject(task->reply, "working");
    task->has_failed = !op_read(task);
    return 0;
}

/* Only the demo's own steps are on its clock. */
static struct steady_clock *clock_of(const struct task *task)
{
    return task->caller->is_on_clock ? task->session->clock : NULL;
}

micros delivery_await(struct task *task, const struct delivery *delivery)
{
    if (clock_of(task))
        return steady_clock_await(clock_of(task));
    return monotonic_now() < delivery->due ? delivery->due : 0;
}

void delivery_note_key(struct task *task, struct delivery *delivery, micros until_next)
{
    delivery->due += until_next;
    if (clock_of(task)) {
        session_feed(task->session);
        steady_clock_note_action(clock_of(task), true);
        steady_clock_pace(clock_of(task), until_next);
    }
}

static micros advance(struct task *task)
{
    struct delivery *delivery = task->state;
    struct session *session = task->session;
    if (!delivery->fed_at) {
        micros due = delivery->feed ? delivery->feed(task, delivery) : 0;
        if (due || task->has_failed)
            return due;
        delivery->fed_at = monotonic_now();
        task->has_queued_input = true;
        delivery->last_piece = session->pacer.added;
    }
    micros pacing_due = session_feed(session);
    if (!delivery->released_at && session->pacer.released >= delivery->last_piece)
        delivery->released_at = monotonic_now();
    micros deadline = delivery->fed_at + delivery_patience(task->request);
    if (json_flag(task->request, "settle"))
        return settle(task, delivery, deadline);
    return delivery->released_at || monotonic_now() >= deadline ? 0 : LESSER(deadline, pacing_due);
}

struct delivery *delivery_begin(struct task *task, micros (*feed)(struct task *, struct delivery *))
{
    session_catch_up(task->session);
    struct delivery *delivery = mem_alloc(1, sizeof *delivery);
    *delivery = (struct delivery){feed, .due = monotonic_now(), .prompt.is_impatient = true};
    if (json_flag(task->request, "settle")) {
        delivery->revision_before = session_revision(task->session);
        delivery->began_at_prompt = session_question(task->session).class >= CLASS_SHELL;
    }
    task->state = delivery;
    task->advance = advance;
    return delivery;
}
