#include "record/ops/op_handlers.h"
#include "record/prompt/prompt_watch.h"

struct wait_state {
    struct screen_wait wait;
    struct prompt_watch prompt;
};

bool check_wait(const cJSON *request, struct error *err)
{
    struct screen_wait wait;
    bool ok = wait_read(&wait, request, err) &&
              (!json_get(request, "maxBytes") || json_flag(request, "command") ||
               fail(err, "--max-bytes goes with --command"));
    wait_free(&wait);
    return ok;
}

static bool add_outcome(struct task *task, const struct screen_wait *wait)
{
    struct buf line = {0};
    buf_add(&line, wait->patterns.line.data, wait->patterns.line.length);
    buf_add_char(&line, '\n');
    bool ok = !wait->patterns.matched || task_mask_lines(task, &line);
    line.length--;
    reply_add_outcome(task->reply, wait, &line);
    buf_free(&line);

    return ok;
}

static bool conclude(struct task *task, const struct wait_state *waiting)
{
    struct session *session = task->session;
    cJSON *entry = run_files_entry(&session->files, "wait", task->source);
    reply_add_wait(entry, &waiting->wait);
    run_files_log(&session->files, entry);
    if (!add_outcome(task, &waiting->wait))
        return false;
    const struct prompt_watch *prompt = &waiting->prompt;
    bool wants_prompt = json_flag(task->request, "prompt");
    cJSON_AddBoolToObject(task->reply, "password",
                          wants_prompt
                              ? prompt->is_asking && prompt->question.class == CLASS_PASSWORD
                              : child_at_password_prompt(&session->child));
    if (wants_prompt)
        json_add_text(task->reply, "class",
                      prompt->is_asking ? question_class_name(prompt->question.class) : NULL);
    return wait_patterns_check(&waiting->wait.patterns, &task->err) && op_read(task);
}

static micros advance(struct task *task)
{
    struct wait_state *waiting = task->state;
    const struct session *session = task->session;
    const struct tree_version *widgets =
        wait_needs_widgets(&waiting->wait) ? receiver_current(task->tasks->widgets) : NULL;
    struct activity activity = {session->last_output, NEVER, session->child.alive,
                                waiting->wait.states ? task_current_state(task) : NULL,
                                widgets ? &widgets->tree : NULL};
    task->has_failed = waiting->wait.states && !task_check_adapter(task);
    if (task->has_failed)
        return 0;
    if (json_flag(task->request, "prompt"))
        activity.prompt_from = prompt_watch_update(&waiting->prompt, session);
    if (waiting->prompt.is_asking)
        activity.prompt_from = 0;
    micros next = wait_advance(&waiting->wait, &activity);
    if (next == 0)
        task->has_failed = !conclude(task, waiting);
    return next;
}

static void release(struct task *task)
{
    wait_free(&((struct wait_state *)task->state)->wait);
}

bool op_wait(struct task *task)
{
    if (json_flag(task->request, "command"))
        return op_wait_for_command(task);
    struct session *session = task->session;
    struct wait_state *waiting = mem_alloc(1, sizeof *waiting);
    waiting->prompt.is_awaited = true;
    task->state = waiting;
    task->advance = advance;
    task->release = release;
    return wait_begin(&waiting->wait, task->request, session->term, &session->since_input,
                      &task->err) &&
           (!wait_needs_widgets(&waiting->wait) || task_check_semantic(task));
}
