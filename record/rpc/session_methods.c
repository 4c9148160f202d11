/* session.OP: see dialects.h. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "record/rpc/dialects.h"
#include "record/rpc/notifications.h"
#include "replay/adapter/adapter.h"

#define PREFIX "session."

static bool is_method(const struct op *op)
{
    return op && !(op->traits & OP_STREAMS);
}

static void add_name(cJSON *list, const char *name, size_t length)
{
    char *method = format_string(PREFIX "%.*s", (int)length, name);
    cJSON_AddItemToArray(list, cJSON_CreateString(method));
    free(method);
}

static cJSON *capabilities(void)
{
    static const char *const own[] = {"server.capabilities", "$/cancelRequest", "adapter.list",
                                      PREFIX "unsubscribe"};
    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "name", "ttyreel");
    json_add_text(result, "version", TTYREEL_VERSION);
    cJSON *methods = cJSON_CreateStringArray(own, COUNT_OF(own));
    cJSON_AddItemToObject(result, "methods", methods);
    for (const struct op *op = all_ops(); op->name; op++)
        if (is_method(op))
            add_name(methods, op->name, strlen(op->name));
    cJSON *notifications = cJSON_AddArrayToObject(result, "notifications");
    for (const char *kind = EVENT_KINDS; *kind; kind += strspn(kind, "|")) {
        add_name(notifications, kind, strcspn(kind, "|"));
        kind += strcspn(kind, "|");
    }
    return result;
}

static void unsubscribe(struct jsonrpc_request *incoming, const cJSON *params)
{
    struct error err;
    if (!fields_check(session_name_fields, params, &err)) {
        request_refuse(incoming, RPC_INVALID_PARAMS, err.message, NULL);
        return;
    }
    cJSON *result = reply_new(NULL);
    cJSON_AddBoolToObject(result, "subscribed",
                          notifications_stop(incoming->peer, json_text(params, "name")));
    request_answer(incoming, result);
}

static void list_adapters(struct jsonrpc_request *incoming, const cJSON *params)
{
    static const struct field fields[] = {JSON_FIELD("file", FIELD_TEXT), {0}};
    struct error err;
    cJSON *result = reply_new(NULL);
    bool is_valid = fields_check_known((const struct field *[]){fields, NULL}, params, &err) &&
                    fields_check(fields, params, &err);
    if (is_valid && adapters_describe(cJSON_AddArrayToObject(result, "adapters"),
                                      json_text(params, "file"), &err)) {
        request_answer(incoming, result);
        return;
    }
    cJSON_Delete(result);
    request_refuse(incoming, is_valid ? RPC_FAILED : RPC_INVALID_PARAMS, err.message, NULL);
}

static void begin(struct jsonrpc_request *incoming, const char *method, const cJSON *params)
{
    const struct op *op = op_named(text_after(method, PREFIX));
    struct error err;
    if (strcmp(method, "server.capabilities") == 0) {
        request_answer(incoming, capabilities());
    } else if (strcmp(method, "$/cancelRequest") == 0) {
        peer_cancel(incoming->peer, json_get(params, "id"), false);
        request_answer(incoming, reply_new(NULL));
    } else if (strcmp(method, PREFIX "unsubscribe") == 0) {
        unsubscribe(incoming, params);
    } else if (strcmp(method, "adapter.list") == 0) {
        list_adapters(incoming, params);
    } else if (!is_method(op)) {
        request_refuse(incoming, RPC_NO_SUCH_METHOD, "unknown method (see server.capabilities)",
                       NULL);
    } else if (!op_knows_fields(op, params, &err) ||
               !rpc_call_plan(&incoming->call, op, params, "rpc", &err)) {
        request_refuse(incoming, RPC_INVALID_PARAMS, err.message, NULL);
    }
}

static void conclude(struct jsonrpc_request *incoming)
{
    struct rpc_call *call = &incoming->call;
    cJSON *reply = call->reply;
    if (!json_flag(reply, "ok")) {
        request_refuse(incoming, RPC_FAILED, json_text(reply, "error"), NULL);
        return;
    }
    if (call->op->traits & OP_NOTIFIES) {
        notifications_start(incoming->peer, json_text(call->request, "name"), call->client, reply);
        call->client = NULL;
    }
    call->reply = NULL;
    request_answer(incoming, reply);
}

const struct dialect session_dialect = {begin, conclude, notifications_send, notifications_stop_all,
                                        false};
