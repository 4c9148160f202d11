/* session.OP: see dialects.h. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "record/rpc/dialects.h"
#include "record/rpc/notifications.h"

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
    static const char *const own[] = {"server.capabilities", "$/cancelRequest",
                                      PREFIX "unsubscribe"};
    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "name", "ttyreel");
    json_add_text(result, "version", TTYREEL_VERSION);
    cJSON *methods = cJSON_CreateStringArray(own, COUNT_OF(own));
    cJSON_AddItemToObject(result, "methods", methods);
    for (const struct op *op = ops; op->name; op++)
        if (is_method(op))
            add_name(methods, op->name, strlen(op->name));
    cJSON *notifications = cJSON_AddArrayToObject(result, "notifications");
    for (const char *kind = EVENT_KINDS; *kind; kind += strspn(kind, "|")) {
        add_name(notifications, kind, strcspn(kind, "|"));
        kind += strcspn(kind, "|");
    }
    return result;
}

static void unsubscribe(struct call *call, const cJSON *params)
{
    struct error err;
    if (!fields_check(session_name_fields, params, &err)) {
        call_refuse(call, RPC_INVALID_PARAMS, err.message, NULL);
        return;
    }
    cJSON *result = reply_new(NULL);
    cJSON_AddBoolToObject(result, "subscribed", relay_stop(call->peer, json_text(params, "name")));
    call_answer(call, result);
}

static void begin(struct call *call, const char *method, const cJSON *params)
{
    const struct op *op = op_named(text_after(method, PREFIX));
    struct error err;
    if (strcmp(method, "server.capabilities") == 0) {
        call_answer(call, capabilities());
    } else if (strcmp(method, "$/cancelRequest") == 0) {
        peer_cancel(call->peer, json_get(params, "id"), false);
        call_answer(call, reply_new(NULL));
    } else if (strcmp(method, PREFIX "unsubscribe") == 0) {
        unsubscribe(call, params);
    } else if (!is_method(op)) {
        call_refuse(call, RPC_NO_SUCH_METHOD, "unknown method (see server.capabilities)", NULL);
    } else if (!errand_plan(&call->errand, op, params, "rpc", &err)) {
        call_refuse(call, RPC_INVALID_PARAMS, err.message, NULL);
    }
}

static void conclude(struct call *call)
{
    struct errand *errand = &call->errand;
    cJSON *reply = errand->reply;
    if (!json_flag(reply, "ok")) {
        call_refuse(call, RPC_FAILED, json_text(reply, "error"), NULL);
        return;
    }
    if (errand->op->traits & OP_NOTIFIES) {
        relay_start(call->peer, json_text(errand->request, "name"), errand->link, reply);
        errand->link = NULL;
    }
    errand->reply = NULL;
    call_answer(call, reply);
}

const struct dialect session_dialect = {begin, conclude, relays_keep_up, relays_stop, false};
