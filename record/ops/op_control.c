#include "record/ops/op_handlers.h"

#include "record/clock/steady_clock.h"
#include "record/ops/input_task.h"
#include "replay/query/report_log.h"

static struct size requested_size(const cJSON *request)
{
    return (struct size){json_integer(request, "cols", 0), json_integer(request, "rows", 0)};
}

bool check_resize(const cJSON *request, struct error *err)
{
    return size_is_allowed(requested_size(request)) ||
           fail(err, "columns and rows must each be from 1 to %d", MAX_SCREEN_SIDE);
}

bool op_resize(struct task *task)
{
    input_task_begin(task, NULL);
    session_resize(task->session, requested_size(task->request), task->source);
    return true;
}

bool op_mark(struct task *task)
{
    if (task->session->files.finished)
        return fail(&task->err, COMMAND_HAS_ENDED);
    session_catch_up(task->session);
    run_files_mark(&task->session->files, json_text(task->request, "label"), task->source);
    return true;
}

bool op_pause(struct task *task)
{
    session_catch_up(task->session);
    run_files_pause(&task->session->files, task->source);
    return true;
}

bool op_resume(struct task *task)
{
    session_catch_up(task->session);
    run_files_resume(&task->session->files, task->source);
    return true;
}

bool check_auto(const cJSON *request, struct error *err)
{
    return text_choice("off|on", json_text(request, "state")) >= 0 ||
           fail(err, "expected on or off");
}

bool op_auto(struct task *task)
{
    const struct autopilot_switch *pilot = &task->tasks->pilot;
    return pilot->set
               ? pilot->set(pilot->user, text_choice("off|on", json_text(task->request, "state")),
                            task->source, &task->err)
               : fail(&task->err, "this session has no autopilot");
}

static void answer_kill(void *user, const struct session_event *event)
{
    (void)event;
    op_info(user);
    task_reply(user);
}

bool op_kill(struct task *task)
{
    task->session->keep = false;
    session_kill(task->session, task->source, "kill");
    task_subscribe(task, SESSION_CLOSING, answer_kill);
    return true;
}

static micros advance_sleep(struct task *task)
{
    micros due = *(micros *)task->state;
    return monotonic_now() >= due ? 0 : due;
}

bool op_sleep(struct task *task)
{
    if (task->session->clock && task->caller->is_on_clock) {
        steady_clock_delay(task->session->clock, request_millis(task->request, "ms", 0));
        return true;
    }
    micros *due = mem_alloc(1, sizeof *due);
    *due = monotonic_now() + request_millis(task->request, "ms", 0);
    task->state = due;
    task->advance = advance_sleep;
    return true;
}

bool check_log(const cJSON *request, struct error *err)
{
    const char *level = json_text(request, "level");
    return !level || text_choice(LOG_LEVELS, level) >= 0 ||
           fail(err, "invalid level '%s': expected " LOG_LEVELS, level);
}

bool op_log(struct task *task)
{
    struct run_files *files = &task->session->files;
    const char *level = json_text(task->request, "level");
    if (files->finished)
        return fail(&task->err, COMMAND_HAS_ENDED);
    session_catch_up(task->session);
    cJSON *entry = run_files_entry(files, "log", task->source);
    json_add_text(entry, "level", level ? level : "info");
    json_add_text(entry, "message", json_text(task->request, "message"));
    run_files_log(files, entry);
    return true;
}

bool check_start(const cJSON *request, struct error *err)
{
    return json_get(request, "command")->child || fail(err, "\"command\" must name a program");
}
