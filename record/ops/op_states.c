#include "formats/base/text.h"
#include "record/ops/op_handlers.h"
#include "record/ops/output_reply.h"
#include "record/prompt/tty_readers.h"

/* If the adapter takes longer, its last state is returned. */
#define TIMEOUT SECOND

/* The longest wait for a first state: a screen that keeps changing never gets one. */
#define LONGEST_START (5 * SECOND)
#define POLL_INTERVAL (20 * MILLISECOND)

#define OPS_OF_INTENTS                                                                             \
    "send|paste|type|keys|click|drag|scroll|mouse|resize|run|wait|read|mark|sleep|log"

static bool check_has_adapter(struct task *task)
{
    return task->tasks->states ||
           fail(&task->err, "this session has no adapter; start it with --adapter NAME|FILE.lua");
}

bool task_check_adapter(struct task *task)
{
    const struct state_watch *watch = task->tasks->states;
    return check_has_adapter(task) && (!watch->has_fault || !state_watch_is_current(watch) ||
                                       fail(&task->err, "%s", watch->fault.message));
}

static micros advance_state(struct task *task)
{
    const struct state_watch *watch = task->tasks->states;
    micros deadline = *(micros *)task->state;
    bool is_current = state_watch_is_current(watch);
    if (!is_current && task->session->child.alive && monotonic_now() < deadline)
        return deadline;
    cJSON *state = cJSON_CreateObject();
    state_add_to(state, watch->state);
    task->has_failed = !task_check_adapter(task) || !task_mask_json(task, state);
    state_add_to(task->reply, state);
    cJSON_AddBoolToObject(task->reply, "settled", is_current);
    cJSON_Delete(state);
    return 0;
}

bool op_state(struct task *task)
{
    micros *deadline = mem_alloc(1, sizeof *deadline);
    *deadline = monotonic_now() + TIMEOUT;
    task->state = deadline;
    task->advance = advance_state;
    session_catch_up(task->session);
    return check_has_adapter(task);
}

struct intent_state {
    struct intent intent;
    bool is_asked, is_checked;
    struct caller caller;
    cJSON *next;   /* in the plan */
    uint64_t step; /* the task in hand, or 0 */
    cJSON *reply;  /* to the last step */
    struct new_output output;
    micros deadline;
};

static void keep_reply(void *user, uint64_t id, cJSON *reply)
{
    (void)id;
    ((struct intent_state *)user)->reply = reply;
}

/*
 * Checks all requests before any runs. Credentials are refused, as they let an adapter read files.
 */
static bool check_plan(struct task *task, const cJSON *plan)
{
    const char *file = task->tasks->states->adapter.name;
    const char *intent = json_text(task->request, "intent");
    for (const cJSON *step = plan->child; step; step = step->next) {
        const char *op = json_text(step, "op");
        if (!cJSON_IsArray(plan) || !op || text_choice(OPS_OF_INTENTS, op) < 0 ||
            json_get(step, "cred"))
            return fail(&task->err,
                        "%s: the intent %s must return a list of requests, each with no cred and "
                        "an op of " OPS_OF_INTENTS,
                        file, intent);
        if (!task->tasks->check(step, &task->err))
            return error_prefix(&task->err, "%s: the intent %s", file, intent);
    }
    return true;
}

/* The caller of `do` chooses the format and masking of the reply. */
static void start_step(struct task *task, struct intent_state *doing)
{
    static const char *const manners[] = {"redact", "noRedact",   "redactSecrets",
                                          "format", "scrollback", "secret"};
    cJSON *step = doing->next;
    doing->next = step->next;
    for (size_t i = 0; i < COUNT_OF(manners); i++) {
        if (!json_get(task->request, manners[i]))
            continue;
        cJSON_DeleteItemFromObjectCaseSensitive(step, manners[i]);
        json_add_copy(step, manners[i], json_get(task->request, manners[i]));
    }
    if (!doing->next && json_flag(task->request, "settle") && !json_get(step, "settle"))
        cJSON_AddTrueToObject(step, "settle");
    if (!json_get(step, "timeoutMs") && json_is(step, "op", "wait"))
        json_add_count(step, "timeoutMs", MAX(doing->deadline - monotonic_now(), 0) / MILLISECOND);
    cJSON_Delete(doing->reply);
    doing->reply = NULL;
    doing->step = task->tasks->run(task->tasks, &doing->caller, step);
}

static micros conclude(struct task *task, struct intent_state *doing)
{
    if (doing->reply) {
        cJSON_Delete(task->reply);
        task->reply = doing->reply;
        doing->reply = NULL;
    }
    if (json_flag(task->request, "settle") && json_flag(task->reply, "ok") &&
        !json_get(task->reply, "lines"))
        task->has_failed = !op_read(task);
    if (json_flag(task->request, "settle") && json_flag(task->reply, "ok") && !task->has_failed)
        task->has_failed =
            !task_add_reaction(task, &doing->output, json_text(doing->intent.plan->child, "data"));
    return 0;
}

/*
 * Until a program has drawn its screen, keys are signals or get lost. An adapter names a
 * state also for the blank screen of one that is slow to start.
 */
static bool has_started(const struct task *task)
{
    const struct state_watch *watch = task->tasks->states;
    const struct session *session = task->session;
    if (!session->child.alive || !watch->adapter.pid || watch->has_fault || session->inputs > 0)
        return true;
    enum readers readers = readers_probe(&session->child);
    bool is_late = monotonic_now() - session->started_at > LONGEST_START;
    bool is_raw = !child_reads_lines(&session->child);
    bool waits = readers == READERS_BLOCK || (readers == READERS_LISTEN && is_raw);
    if (term_char_count(session->term) == 0 && !waits)
        return is_late && is_raw;
    return is_late || state_watch_is_current(watch);
}

static micros advance_do(struct task *task)
{
    struct intent_state *doing = task->state;
    micros give_up_at = doing->deadline + TIMEOUT;
    if (!doing->is_asked && !has_started(task))
        return monotonic_now() < doing->deadline
                   ? MIN(doing->deadline, monotonic_now() + POLL_INTERVAL)
                   : task_fail(task, "the program has shown no state yet, so nothing was sent");
    doing->is_asked = doing->is_asked || state_watch_ask(task->tasks->states, &doing->intent);
    if (doing->intent.is_answered && !doing->is_checked) {
        doing->is_checked = true;
        task->err = doing->intent.err;
        task->has_failed = !doing->intent.plan || !check_plan(task, doing->intent.plan);
        if (task->has_failed)
            return 0;
        doing->next = doing->intent.plan->child;
        new_output_begin(&doing->output, task->session->term, term_char_count(task->session->term));
    }
    while (doing->is_checked && (!doing->step || doing->reply)) {
        if (!doing->next || (doing->reply && !reply_has_succeeded(doing->reply)))
            return conclude(task, doing);
        start_step(task, doing);
    }
    return monotonic_now() < give_up_at ? give_up_at : task_fail(task, "the intent timed out");
}

static void release_do(struct task *task)
{
    struct intent_state *doing = task->state;
    state_watch_withdraw(task->tasks->states, &doing->intent);
    tasks_cancel(task->tasks, doing->step);
    new_output_free(&doing->output);
    cJSON_Delete(doing->intent.plan);
    cJSON_Delete(doing->reply);
}

bool op_do(struct task *task)
{
    if (!check_has_adapter(task))
        return false;
    struct intent_state *doing = mem_alloc(1, sizeof *doing);
    *doing = (struct intent_state){.intent.request = task->request,
                                   .caller = {task->source, keep_reply, .user = doing},
                                   .deadline = monotonic_now() + wait_timeout(task->request)};
    task->state = doing;
    task->advance = advance_do;
    task->release = release_do;
    return true;
}
