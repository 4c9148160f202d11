#include "record/rpc/rpc_call.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/os/os.h"
#include "formats/store/store.h"

enum { MAX_JOBS = 16, MAX_IDLE_CAPACITY = 1 << 18 };

void dispatcher_open(struct dispatcher *dispatcher, struct loop *loop, const char *self)
{
    *dispatcher = (struct dispatcher){loop, self, .redactor = redactor_new_built_in()};
}

void dispatcher_close(struct dispatcher *dispatcher)
{
    while (dispatcher->idle_count > 0)
        client_close(dispatcher->idle[--dispatcher->idle_count]);
    redactor_free(dispatcher->redactor);
}

void dispatcher_drop_client(struct dispatcher *dispatcher, struct client *client)
{
    if (client)
        loop_remove(dispatcher->loop, &client->socket);
    client_close(client);
}

static struct client *remove_idle(struct dispatcher *dispatcher, size_t index)
{
    struct client *client = dispatcher->idle[index];
    memmove(dispatcher->idle + index, dispatcher->idle + index + 1,
            (--dispatcher->idle_count - index) * sizeof(struct client *));
    return client;
}

/* A session says nothing unasked, so one that is readable has hung up. */
static struct client *take_idle(struct dispatcher *dispatcher, const char *name)
{
    for (size_t i = dispatcher->idle_count; i-- > 0;) {
        if (strcmp(dispatcher->idle[i]->name, name) != 0)
            continue;
        struct client *client = remove_idle(dispatcher, i);
        if (os_poll(&(struct pollfd){client->out.fd, POLLIN, 0}, 1, 0) == 0)
            return client;
        client_close(client);
    }
    return NULL;
}

static void keep_idle(struct dispatcher *dispatcher, struct client *client)
{
    loop_remove(dispatcher->loop, &client->socket);
    if (dispatcher->idle_count == MAX_IDLE_CLIENTS)
        client_close(remove_idle(dispatcher, 0));
    dispatcher->idle[dispatcher->idle_count++] = client;
}

/* `env` may be an object, and the name any text, such as that of a test. */
static void ease_start(cJSON *request)
{
    if (json_text(request, "name") && *json_text(request, "name"))
        json_set(request, "name",
                 cJSON_CreateString(store_make_name(json_text(request, "name")).text));
    if (!cJSON_IsObject(json_get(request, "env")))
        return;
    cJSON *list = cJSON_CreateArray();
    const cJSON *member;
    cJSON_ArrayForEach (member, json_get(request, "env")) {
        char *printed = cJSON_PrintUnformatted(member);
        char *setting = format_string("%s=%s", member->string,
                                      cJSON_IsString(member) ? member->valuestring : printed);
        bool is_plain = cJSON_IsString(member) || cJSON_IsNumber(member) || cJSON_IsBool(member);
        cJSON_AddItemToArray(list, is_plain ? cJSON_CreateString(setting) : cJSON_CreateNull());
        free(setting);
        cJSON_free(printed);
    }
    json_set(request, "env", list);
}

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
    if (op->program.gives == GIVES_NAME)
        ease_start(request);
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

static void call_session(struct rpc_call *call, struct dispatcher *dispatcher)
{
    const char *name = json_text(call->request, "name");
    struct error err;
    bool is_gone = false;
    call->has_started = true;
    call->deadline = monotonic_now() + client_timeout(call->request);
    call->client = take_idle(dispatcher, name);
    if (call->client || (call->client = client_connect(name, &is_gone, &err))) {
        loop_add_descriptor(dispatcher->loop, &call->client->socket);
        client_send(call->client, call->request);
    } else if (!is_gone) {
        call->reply = reply_new(err.message);
    }
}

/* If the session goes away first, there is no reply, and a job then asks its recording. */
static void listen_to_session(struct rpc_call *call, struct dispatcher *dispatcher)
{
    struct client *client = call->client;
    call->reply = frame_reader_next_json(&client->in);
    if (call->reply ? call->op->traits & OP_NOTIFIES
                    : !client->in.at_end && monotonic_now() < call->deadline)
        return;
    call->client = NULL;
    if (call->reply && client->in.received.capacity <= MAX_IDLE_CAPACITY) {
        keep_idle(dispatcher, client);
        return;
    }
    if (!call->reply && !client->in.at_end)
        call->reply = reply_new("the session does not answer; its recorder may be stopped");
    dispatcher_drop_client(dispatcher, client);
}

/* Screens and outputs come masked. Commands and messages do not. */
static void mask_reply(struct rpc_call *call, struct redactor *redactor)
{
    bool is_masked = op_shared_fields(call->op)->type && !(call->op->traits & OP_NOTIFIES) &&
                     json_flag(call->reply, "ok");
    if (json_flag(call->request, "redactSecrets") && !is_masked)
        redactor_mask_json(redactor, call->reply);
}

micros rpc_call_advance(struct rpc_call *call, struct dispatcher *dispatcher)
{
    if (!call->has_started && call->op->begin)
        call_session(call, dispatcher);
    if (call->client)
        listen_to_session(call, dispatcher);
    if (!call->reply && !call->client && !call->has_job && dispatcher->jobs < MAX_JOBS) {
        call->has_started = call->has_job = true;
        dispatcher->jobs++;
        rpc_job_start(call, dispatcher);
    }
    micros due = call->client ? call->deadline : call->job.pid ? rpc_job_advance(call) : NEVER;
    if (!call->reply)
        return due;
    mask_reply(call, dispatcher->redactor);
    return NEVER;
}

void rpc_call_free(struct rpc_call *call, struct dispatcher *dispatcher)
{
    dispatcher_drop_client(dispatcher, call->client);
    dispatcher->jobs -= call->has_job;
    job_free(&call->job);
    cJSON_Delete(call->request);
    cJSON_Delete(call->reply);
    *call = (struct rpc_call){0};
}
