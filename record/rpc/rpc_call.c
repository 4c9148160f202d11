#include "record/rpc/rpc_call.h"

#include <stdlib.h>

#include "formats/store/registry.h"
#include "record/protocol/client.h"
#include "record/protocol/ended_session.h"
#include "record/rpc/programs.h"
#include "replay/query/runs.h"

enum { MOST_WORKERS = 16, USUAL_FINISHED_RUNS = 20 };

bool errand_plan(struct errand *errand, const struct op *op, const cJSON *params,
                 const char *source, struct error *err)
{
    cJSON *request = request_new(op->name);
    *errand = (struct errand){op, .request = request};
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

bool errand_must_follow(const struct errand *errand, const struct errand *earlier)
{
    if (!earlier->op || earlier->reply)
        return false;
    bool starts = earlier->op->program.gives == GIVES_NAME;
    if (errand->op->traits & OP_LISTS)
        return starts || earlier->op->traits & OP_ENDS_SESSION;
    const char *name = json_text(errand->request, "name");
    if (!name || !json_is(earlier->request, "name", name))
        return false;
    if (starts || !earlier->has_started)
        return true;
    /* Keys must reach a command that runs, if only to stop it. */
    if (earlier->op->traits & OP_WAITS && !(earlier->op->traits & OP_TAKES_PATTERNS))
        return errand->op->traits & OP_WAITS;
    return earlier->op->begin && !(earlier->op->traits & (OP_WAITS | OP_TAKES_NO_TIME));
}

static cJSON *ask_recording(const cJSON *request)
{
    struct error err;
    registry_sweep(NULL, NULL);
    cJSON *reply = ended_session_ask(json_text(request, "name"), request, &err);
    return reply ? reply : reply_new(err.message);
}

static void add_finished_runs(cJSON *list, int most)
{
    struct runs runs;
    store_list_readable(&runs, NULL);
    for (size_t i = runs.count; i-- > 0 && most > 0;) {
        struct run_summary summary = query_run(&runs.items[i]);
        if (!summary.live) {
            cJSON *run = json_push_object(list);
            json_add_text(run, "name", runs.items[i].name);
            json_add_text(run, "run", runs.items[i].label);
            json_add_text(run, "command", summary.command);
            cJSON_AddFalseToObject(run, "alive");
            json_add_count(run, "exitCode", summary.exit_code);
            json_add_seconds(run, "duration", summary.duration);
            most--;
        }
        free(summary.command);
    }
    runs_free(&runs);
}

static cJSON *list_sessions(const cJSON *request)
{
    cJSON *reply = reply_new(NULL);
    cJSON *list = client_list();
    add_finished_runs(list, json_integer(request, "finished", USUAL_FINISHED_RUNS));
    cJSON_AddItemToObject(reply, "sessions", list);
    return reply;
}

static void start_worker(struct errand *errand, struct errands *errands)
{
    struct error err;
    struct loop *loop = errands->links.loop;
    if (errand->op->program.name)
        errand->worker = program_start(loop, errands->self, errand->request, errand->as_text, &err);
    else
        errand->worker = worker_fork(loop, errand->op->begin ? ask_recording : list_sessions,
                                     errand->request, &err);
    errands->workers += errand->worker != NULL;
    errand->has_started = true;
    if (!errand->worker)
        errand->reply = reply_new(err.message);
}

static void call_session(struct errand *errand, struct errands *errands)
{
    struct error err;
    bool is_gone = false;
    errand->has_started = true;
    errand->deadline = monotonic_now() + client_patience(errand->request);
    errand->link = link_ask(&errands->links, json_text(errand->request, "name"), errand->request,
                            &is_gone, &err);
    if (!errand->link && !is_gone)
        errand->reply = reply_new(err.message);
}

/* If the session goes away first, its recording is asked. */
static void listen_to_session(struct errand *errand, struct errands *errands)
{
    struct link *link = errand->link;
    errand->reply = link_receive(link);
    if (errand->reply && errand->op->traits & OP_NOTIFIES)
        return;
    if (errand->reply) {
        link_put_back(&errands->links, link);
    } else if (link->in.at_end) {
        link_close(&errands->links, link);
    } else if (monotonic_now() >= errand->deadline) {
        errand->reply = reply_new("the session does not answer; its recorder may be stopped");
        link_close(&errands->links, link);
    } else {
        return;
    }
    errand->link = NULL;
}

static void take_work(struct errand *errand)
{
    struct buf *output = &errand->worker->output.text;
    errand->reply = errand->op->program.name
                        ? program_reply(errand->worker, errand->request, errand->as_text)
                        : json_parse(buf_string(output), output->length);
    if (!errand->reply)
        errand->reply = reply_new("the process that read the store was killed");
}

/* Screens and outputs come masked. Commands and messages do not. */
static void mask_reply(struct errand *errand, struct redactor *redactor)
{
    bool is_masked = op_shared_fields(errand->op)->key && !(errand->op->traits & OP_NOTIFIES) &&
                     json_flag(errand->reply, "ok");
    if (json_flag(errand->request, "redactSecrets") && !is_masked)
        redactor_mask_json(redactor, errand->reply);
}

micros errand_advance(struct errand *errand, struct errands *errands)
{
    if (!errand->has_started && errand->op->begin)
        call_session(errand, errands);
    if (errand->link)
        listen_to_session(errand, errands);
    if (!errand->reply && !errand->link && !errand->worker && errands->workers < MOST_WORKERS)
        start_worker(errand, errands);
    if (errand->worker && worker_has_ended(errand->worker))
        take_work(errand);
    if (errand->reply)
        mask_reply(errand, errands->redactor);
    return errand->link && !errand->reply ? errand->deadline : NEVER;
}

void errand_free(struct errand *errand, struct errands *errands)
{
    link_close(&errands->links, errand->link);
    errands->workers -= errand->worker != NULL;
    worker_free(errand->worker);
    cJSON_Delete(errand->request);
    cJSON_Delete(errand->reply);
    *errand = (struct errand){0};
}
