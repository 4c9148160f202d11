#include "record/ops/task.h"

#include <stdlib.h>

cJSON *reply_new(const char *why)
{
    cJSON *reply = cJSON_CreateObject();
    cJSON_AddBoolToObject(reply, "ok", !why);
    if (why)
        json_add_text(reply, "error", why);
    return reply;
}

void task_reply(struct task *task)
{
    cJSON *reply = task->reply;
    if (!reply)
        return;
    task->reply = NULL;
    if (task->has_failed) {
        cJSON_Delete(reply);
        reply = reply_new(task->err.message);
    }
    task->caller->reply(task->caller->user, task->id, reply);
}

static micros stay(struct task *task)
{
    (void)task;
    return NEVER;
}

void task_subscribe(struct task *task, unsigned kinds,
                    void (*notify)(void *task, const struct session_event *event))
{
    task->subscriber = (struct subscriber){kinds, notify, task, NULL};
    task->advance = stay;
    session_subscribe(task->session, &task->subscriber);
}

static void end_task(struct task *task)
{
    if (!task->is_over && task->release)
        task->release(task);
    session_unsubscribe(task->session, &task->subscriber);
    task->is_over = true;
}

/*
 * Ended tasks are freed only here, as a caller may start or cancel tasks from its reply callback.
 */
static void sweep(struct tasks *tasks)
{
    for (struct task **link = &tasks->first; *link;) {
        struct task *task = *link;
        if (!task->is_over) {
            link = &task->next;
            continue;
        }
        *link = task->next;
        cJSON_Delete(task->request);
        cJSON_Delete(task->reply);
        free(task->state);
        free(task);
    }
}

uint64_t tasks_start(struct tasks *tasks, struct caller *caller, const cJSON *request,
                     bool (*begin)(struct task *task))
{
    struct task *task = mem_alloc(1, sizeof *task);
    task->id = ++tasks->last_id;
    task->tasks = tasks;
    task->session = tasks->session;
    task->caller = caller;
    task->source = caller->source;
    task->request = cJSON_Duplicate(request, true);
    task->reply = reply_new(NULL);
    struct task **link = &tasks->first;
    while (*link)
        link = &(*link)->next;
    *link = task;
    task->has_failed = !begin(task);
    if (task->has_failed || !task->advance) {
        end_task(task);
        task_reply(task);
    }
    return task->id;
}

uint64_t tasks_refuse(struct tasks *tasks, struct caller *caller, const char *why)
{
    uint64_t id = ++tasks->last_id;
    caller->reply(caller->user, id, reply_new(why));
    return id;
}

/* A task may wait for another, and the session may close before the next turn. */
micros tasks_advance(struct tasks *tasks)
{
    micros next = NEVER;
    for (bool has_ended_one = true; has_ended_one;) {
        has_ended_one = false;
        for (struct task *task = tasks->first; task; task = task->next) {
            micros due = task->is_over ? NEVER : task->advance(task);
            next = MIN(next, due);
            if (due == 0) {
                end_task(task);
                task_reply(task);
                has_ended_one = true;
                /* The caller's next request may be a wait, which must miss no output. */
                next = BEFORE_ANY_READ;
            }
        }
    }
    sweep(tasks);
    return next;
}

struct task *tasks_find(const struct tasks *tasks, uint64_t id)
{
    struct task *task = tasks->first;
    while (task && (task->id != id || task->is_over))
        task = task->next;
    return task;
}

bool tasks_cancel(struct tasks *tasks, uint64_t id)
{
    struct task *task = tasks_find(tasks, id);
    if (task)
        end_task(task);
    return task != NULL;
}

static micros advance(void *user)
{
    return tasks_advance(user);
}

void tasks_open(struct tasks *tasks, struct session *session)
{
    *tasks = (struct tasks){.session = session, .hook = {STAGE_ACT, advance, tasks}};
    loop_add_hook(session->loop, &tasks->hook);
}

void tasks_close(struct tasks *tasks)
{
    for (struct task *task = tasks->first; task; task = task->next)
        end_task(task);
    sweep(tasks);
    if (tasks->session)
        loop_remove(tasks->session->loop, &tasks->hook);
}

bool tasks_have_question(const struct tasks *tasks, struct open_question *question)
{
    return tasks->pilot.has_question && tasks->pilot.has_question(tasks->pilot.user, question);
}

cJSON *request_new(const char *op)
{
    cJSON *request = cJSON_CreateObject();
    json_add_text(request, "op", op);
    return request;
}

micros request_millis(const cJSON *request, const char *key, micros fallback)
{
    double millis = json_number(request, key, -1);
    return millis < 0 ? fallback : micros_from_seconds(millis / 1000);
}
