#include "record/ops/op_handlers.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "record/prompt/tty_readers.h"
#include "replay/query/screen_view.h"
#include "replay/term/dump.h"

enum { MAX_VIEWER_BACKLOG = 1 << 21 };

static struct session_status status_of(const struct session *session)
{
    const struct child *child = &session->child;
    int failure = session->files.cast.write_queue.failure;
    return (struct session_status){
        .name = session->name_lock.name,
        .command = session->command,
        .signal = signal_name(child->signal),
        .path = session->files.cast.path,
        .socket = session->name_lock.socket_path,
        .cast_error = failure ? strerror(failure) : NULL,
        .pid = child->pid ? child->pid : -1,
        .exit_code = child->exit_code,
        .alive = child->alive,
        .paused = session->files.paused_at != 0,
        .stopped = child->stopped,
        .size = term_size(session->term),
        .date = session->files.header.date,
        .time = session_time(session),
    };
}

static void add_question(struct task *task)
{
    struct open_question open;
    if (!tasks_have_question(task->tasks, &open))
        return;
    cJSON *question = cJSON_AddObjectToObject(task->reply, "question");
    json_add_count(question, "id", (int64_t)open.id);
    json_add_text(question, "line", open.line);
    json_add_text(question, "class", open.class);
    json_add_text(question, "reason", open.reason);
}

bool op_info(struct task *task)
{
    struct session_status status = status_of(task->session);
    char *folder = readers_folder(&task->session->child);
    status.folder = folder;
    status.has_autopilot = task->tasks->pilot.is_on;
    reply_add_info(task->reply, &status);
    json_add_count(task->reply, "revision", (int64_t)task->session->revision.count);
    add_question(task);
    free(folder);
    return true;
}

bool check_screen_request(const cJSON *request, struct error *err)
{
    const char *format = json_text(request, "format");
    if (format && text_choice(VIEW_FORMATS, format) < 0)
        return fail(err, "invalid format '%s': expected " VIEW_FORMATS, format);
    struct redact_options options = request_redaction(request);
    options.secrets = false;
    struct matcher *matcher = matcher_new(&options, err);
    bool ok = matcher != NULL;
    matcher_free(matcher);
    redact_options_free(&options);
    return ok;
}

const char *task_current_state(const struct task *task)
{
    const struct state_watch *states = task->tasks->states;
    return states && state_watch_is_current(states) ? json_text(states->state, "state") : NULL;
}

bool task_check_semantic(struct task *task)
{
    return task->tasks->widgets ||
           fail(&task->err, "this session takes no widget trees; start it with --semantic");
}

static bool add_widgets(struct task *task)
{
    struct redactor *reader = NULL;
    if (!task_check_semantic(task) || !task_open_redactor(task, &reader))
        return false;
    const struct tree *tree = &task->tasks->widgets->shown.tree;
    if (tree->widgets)
        reply_add_tree(task->reply, tree, reader);
    redactor_free(reader);
    return tree->widgets || fail(&task->err, "the application has sent no widget tree yet");
}

static bool add_state(struct task *task)
{
    if (!task_current_state(task))
        return true;
    cJSON *state = cJSON_CreateObject();
    json_add_text(state, "state", task_current_state(task));
    bool ok = task_mask_json(task, state);
    json_move_members(task->reply, state);
    return ok;
}

bool op_read(struct task *task)
{
    struct session *session = task->session;
    struct session_status status = status_of(session);
    struct redact_options options = request_redaction(task->request);
    bool is_wanted = redact_is_wanted(&options);
    bool redacts = live_redaction_may_mask(session->redaction, &options);
    size_t count = 0;
    struct term *masked =
        redacts ? live_redaction_copy(session->redaction, &options, &count, &task->err) : NULL;
    redact_options_free(&options);
    if (redacts && !masked)
        return false;
    reply_add_screen(task->reply, task->request, &status,
                     term_screen(masked ? masked : session->term));
    json_add_count(task->reply, "revision", (int64_t)session_revision(session));
    if (is_wanted)
        json_add_count(task->reply, "masked", (int64_t)count);
    term_free(masked);
    return add_state(task) && (!json_is(task->request, "format", "tree") || add_widgets(task));
}

static void send_output(void *user, const struct session_event *event)
{
    const struct task *task = user;
    struct write_queue *out = task->caller->stream;
    buf_add(&out->queue, event->bytes, event->length);
    /* A viewer that falls behind skips ahead to the present. */
    if (write_queue_pending(out) > MAX_VIEWER_BACKLOG) {
        out->queue.length = out->sent;
        term_write_state(task->session->term, (struct audience){0}, &out->queue);
    }
}

static void detach(struct task *task)
{
    struct run_files *files = &task->session->files;
    run_files_log(files, run_files_entry(files, "detach", task->source));
}

bool op_attach(struct task *task)
{
    struct session *session = task->session;
    if (!task->caller->stream)
        return fail(&task->err, "only a connection can attach");
    run_files_log(&session->files, run_files_entry(&session->files, "attach", task->source));
    task_subscribe(task, SESSION_OUTPUT, send_output);
    task->release = detach;
    op_info(task);
    task_reply(task);
    term_write_state(session->term, (struct audience){0}, &task->caller->stream->queue);
    return true;
}
