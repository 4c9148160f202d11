#include "record/rpc/rpc_call.h"

#include <stdlib.h>

#include "formats/store/registry.h"
#include "record/protocol/client.h"
#include "record/protocol/ended_session.h"
#include "record/rpc/programs.h"
#include "replay/query/runs.h"

enum { MAX_WORKERS = 16, DEFAULT_FINISHED_RUNS = 20 };

bool rpc_call_plan(struct rpc_call *call, const struct op *op, const cJSON *params,
                   const char *source, struct error *err)
{
    cJSON *request = request_new(op->name);
    *call = (struct rpc_call){op, .request = request};
    json_add_text(request, "source", source);
    if (params && !cJSON_IsObject(params))
        return fail(err, "the parameters must be an object");
    const cJSON *member;
    cJSON_ArrayForEach (member, params)
        if (!cJSON_IsNull(member))
            json_add_copy(request, member->string, member);
    if (!json_get(request, "redactSecrets"))
        cJSON_AddTrueToObject(request, "redactSecrets");
    if (!cJSON_IsBool(json_get(request, "redactSecrets")))
        return fail(err, "\"redactSecrets\" must be true or false");
    return (!op->begin || fields_check(session_name_fields, request, err)) &&
           request_check(request, err);
}

bool rpc_call_must_follow(const struct rpc_call *call, const struct rpc_call *earlier)
{
    if (!earlier->op || earlier->reply)
        return false;
    bool starts = earlier->op->program.gives == GIVES_NAME;
    if (call->op->traits & OP_LISTS)
        return starts || earlier->op->traits & OP_ENDS_SESSION;
    const char *name = json_text(call->request, "name");
    if (!name || !json_is(earlier->request, "name", name))
        return false;
    if (starts || !earlier->has_started)
        return true;
    /* Keys must reach a command that runs, if only to stop it. */
    if (earlier->op->traits & OP_WAITS && !(earlier->op->traits & OP_TAKES_PATTERNS))
        return call->op->traits & OP_WAITS;
    return earlier->op->begin && !(earlier->op->traits & (OP_WAITS | OP_TAKES_NO_TIME));
}

static cJSON *ask_recording(const cJSON *request)
{
    struct error err;
    registry_sweep(NULL, NULL);
    cJSON *reply = ended_session_ask(json_text(request, "name"), request, &err);
    return reply ? reply : reply_new(err.message);
}

static void add_finished_runs(cJSON *list, int max)
{
    struct runs runs;
    store_list_readable(&runs, NULL);
    for (size_t i = runs.count; i-- > 0 && max > 0;) {
        struct run_summary summary = query_run(&runs.items[i]);
        if (!summary.live) {
            cJSON *run = json_push_object(list);
            json_add_text(run, "name", runs.items[i].name);
            json_add_text(run, "run", runs.items[i].label);
            json_add_text(run, "command", summary.command);
            cJSON_AddFalseToObject(run, "alive");
            json_add_count(run, "exitCode", summary.exit_code);
            json_add_seconds(run, "duration", summary.duration);
            max--;
        }
        free(summary.command);
    }
    runs_free(&runs);
}

static cJSON *list_sessions(const cJSON *request)
{
    cJSON *reply = reply_new(NULL);
    cJSON *list = client_list();
    add_finished_runs(list, json_integer(request, "finished", DEFAULT_FINISHED_RUNS));
    cJSON_AddItemToObject(reply, "sessions", list);
    return reply;
}

static void start_worker(struct rpc_call *call, struct dispatcher *dispatcher)
{
    struct error err;
    struct loop *loop = dispatcher->links.loop;
    if (call->op->program.name)
        call->worker = program_start(loop, dispatcher->self, call->request, call->as_text, &err);
    else
        call->worker =
            worker_fork(loop, call->op->begin ? ask_recording : list_sessions, call->request, &err);
    dispatcher->workers += call->worker != NULL;
    call->has_started = true;
    if (!call->worker)
        call->reply = reply_new(err.message);
}

static void call_session(struct rpc_call *call, struct dispatcher *dispatcher)
{
    struct error err;
    bool is_gone = false;
    call->has_started = true;
    call->deadline = monotonic_now() + client_timeout(call->request);
    call->link = link_ask(&dispatcher->links, json_text(call->request, "name"), call->request,
                          &is_gone, &err);
    if (!call->link && !is_gone)
        call->reply = reply_new(err.message);
}

/* If the session goes away first, its recording is asked. */
static void listen_to_session(struct rpc_call *call, struct dispatcher *dispatcher)
{
    struct link *link = call->link;
    call->reply = link_receive(link);
    if (call->reply && call->op->traits & OP_NOTIFIES)
        return;
    if (call->reply) {
        link_put_back(&dispatcher->links, link);
    } else if (link->in.at_end) {
        link_close(&dispatcher->links, link);
    } else if (monotonic_now() >= call->deadline) {
        call->reply = reply_new("the session does not answer; its recorder may be stopped");
        link_close(&dispatcher->links, link);
    } else {
        return;
    }
    call->link = NULL;
}

static void take_work(struct rpc_call *call)
{
    struct buf *output = &call->worker->output.text;
    call->reply = call->op->program.name ? program_reply(call->worker, call->request, call->as_text)
                                         : json_parse(buf_string(output), output->length);
    if (!call->reply)
        call->reply = reply_new("the process that read the store was killed");
}

/* Screens and outputs come masked. Commands and messages do not. */
static void mask_reply(struct rpc_call *call, struct redactor *redactor)
{
    bool is_masked = op_shared_fields(call->op)->key && !(call->op->traits & OP_NOTIFIES) &&
                     json_flag(call->reply, "ok");
    if (json_flag(call->request, "redactSecrets") && !is_masked)
        redactor_mask_json(redactor, call->reply);
}

micros rpc_call_advance(struct rpc_call *call, struct dispatcher *dispatcher)
{
    if (!call->has_started && call->op->begin)
        call_session(call, dispatcher);
    if (call->link)
        listen_to_session(call, dispatcher);
    if (!call->reply && !call->link && !call->worker && dispatcher->workers < MAX_WORKERS)
        start_worker(call, dispatcher);
    if (call->worker && worker_has_ended(call->worker))
        take_work(call);
    if (call->reply)
        mask_reply(call, dispatcher->redactor);
    return call->link && !call->reply ? call->deadline : NEVER;
}

void rpc_call_free(struct rpc_call *call, struct dispatcher *dispatcher)
{
    link_close(&dispatcher->links, call->link);
    dispatcher->workers -= call->worker != NULL;
    worker_free(call->worker);
    cJSON_Delete(call->request);
    cJSON_Delete(call->reply);
    *call = (struct rpc_call){0};
}
