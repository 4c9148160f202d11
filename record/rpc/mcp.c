/* The Model Context Protocol: see dialects.h. */
#include "formats/base/text.h"

#include "record/ops/ops.h"
#include "record/rpc/dialects.h"
#include "record/rpc/mcp_results.h"
#include <stdlib.h>

#define POSITION_HELP "12.5, 50%, marker:LABEL or match:REGEX"

/* Agents pay for every token, so a parameter that they seldom need is taken but not listed. */
#define NEVER_LISTED                                                                               \
    "redactSecrets|redact|noRedact|cred|question|keep|policy|clipFormat|raw|delayMs|window|"       \
    "before|after|new|cursor|speed|flags|idleMs|maxSize"

static const struct {
    const char *keys, *tools;
} listed_only_in[] = {
    {"scrollback|format", "read"},
    {"from|to", "transcript|export"},
    {"job", "why|transcript|grep"},
    {"good|lines", "why"},
    {"offset", "transcript|grep"},
    {"maxBytes", "run"},
    {"count", "mouse"},
    {"timeoutMs", "run|wait|send"},
    {"secret", "run|send"},
    {"adapter", "start"},
    {"theme", "snap"},
};

/* As a tool, the report is called what reel-replay calls it. */
static const char *tool_name(const struct op *op)
{
    return strcmp(op->name, "report") == 0 ? "info" : op->name;
}

/* NULL if there is none, or name is NULL. */
static const struct op *mcp_tool_named(const char *name)
{
    for (const struct op *op = all_ops(); name && op->name; op++)
        if (op->traits & OP_IS_TOOL && strcmp(tool_name(op), name) == 0)
            return op;
    return NULL;
}

static bool is_listed(const struct op *op, const struct field *field, const cJSON *schema)
{
    for (size_t i = 0; i < COUNT_OF(listed_only_in); i++)
        if (text_choice(listed_only_in[i].keys, field->key) >= 0 &&
            text_choice(listed_only_in[i].tools, op->name) < 0)
            return false;
    return text_choice(NEVER_LISTED, field->key) < 0 &&
           !json_get(json_get(schema, "properties"), field->key);
}

static void add_fields(const struct op *op, const struct field *fields, cJSON *schema)
{
    for (const struct field *field = fields; field->type; field++) {
        bool is_position = field->value && strcmp(field->value, "POS") == 0;
        if (is_listed(op, field, schema))
            json_add_text(field_add_to_schema(field, schema), "description",
                          is_position ? POSITION_HELP : field->help);
    }
}

/* The "tools" of a tools/list result. */
static cJSON *mcp_list_tools(void)
{
    cJSON *tools = cJSON_CreateArray();
    for (const struct op *op = all_ops(); op->name; op++) {
        if (!(op->traits & OP_IS_TOOL))
            continue;
        cJSON *tool = json_push_object(tools);
        json_add_text(tool, "name", tool_name(op));
        json_add_text(tool, "description", op->help);
        cJSON *schema = cJSON_AddObjectToObject(tool, "inputSchema");
        json_add_text(schema, "type", "object");
        cJSON_AddObjectToObject(schema, "properties");
        if (op->begin)
            add_fields(op, session_name_fields, schema);
        add_fields(op, op->fields, schema);
        add_fields(op, op_shared_fields(op), schema);
        if (op == op_named("send")) /* as it has no credentials here */
            cJSON_AddItemToArray(json_get(schema, "required"), cJSON_CreateString("data"));
        cJSON *annotations = cJSON_AddObjectToObject(tool, "annotations");
        if (op->traits & OP_ONLY_READS)
            cJSON_AddTrueToObject(annotations, "readOnlyHint");
        else
            cJSON_AddBoolToObject(annotations, "destructiveHint", !(op->traits & OP_IS_HARMLESS));
    }
    return tools;
}

/* It has no handshake: each request names it. */
#define STATELESS "2026-07-28"
#define NEWEST_WITH_HANDSHAKE "2025-11-25"
#define WITHOUT_BATCHES NEWEST_WITH_HANDSHAKE "|2025-06-18"
#define WITH_HANDSHAKE WITHOUT_BATCHES "|2025-03-26|2024-11-05"
#define META "io.modelcontextprotocol/"

/* The official clients give up after 60 s. */
enum { DEFAULT_TIMEOUT_MS = 50000 };
enum { DEFAULT_MAX_BYTES = 8000, FIRST_SCREEN_REST_MS = 1000, FIRST_SCREEN_TIMEOUT_MS = 3000 };
enum { UNSUPPORTED_VERSION = -32022, CACHE_MS = 3600000 };

static void add_identity(cJSON *object, const char *key)
{
    cJSON *server = cJSON_AddObjectToObject(object, key);
    json_add_text(server, "name", "ttyreel");
    json_add_text(server, "version", TTYREEL_VERSION);
}

static void answer(struct jsonrpc_request *incoming, cJSON *result, bool can_be_cached)
{
    if (incoming->is_stateless) {
        json_add_text(result, "resultType", "complete");
        add_identity(cJSON_AddObjectToObject(result, "_meta"), META "serverInfo");
    }
    if (incoming->is_stateless && can_be_cached) {
        json_add_count(result, "ttlMs", CACHE_MS);
        json_add_text(result, "cacheScope", "public");
    }
    request_answer(incoming, result);
}

static cJSON *introduction(void)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddObjectToObject(cJSON_AddObjectToObject(result, "capabilities"), "tools");
    json_add_text(
        result, "instructions",
        "Start a program. In a shell, use run; for any other program, send input with "
        "settle. Wait for a pattern or a prompt, not for time. Ask why a run failed with why.");
    return result;
}

static void initialize(struct jsonrpc_request *incoming, const cJSON *params)
{
    const char *asked = json_text(params, "protocolVersion");
    const char *version =
        asked && text_choice(WITH_HANDSHAKE, asked) >= 0 ? asked : NEWEST_WITH_HANDSHAKE;
    cJSON *result = introduction();
    json_add_text(result, "protocolVersion", version);
    add_identity(result, "serverInfo");
    incoming->peer->refuses_batches = text_choice(WITHOUT_BATCHES, version) >= 0;
    request_answer(incoming, result);
}

static void add_versions(cJSON *object, const char *key)
{
    cJSON_AddItemToObject(object, key,
                          cJSON_CreateStringArray((const char *const[]){STATELESS}, 1));
}

/* Refuses the call if it names a revision, and does not keep to it. */
static bool accept_revision(struct jsonrpc_request *incoming, const char *method,
                            const cJSON *params)
{
    const cJSON *meta = json_get(params, "_meta");
    const char *version = json_text(meta, META "protocolVersion");
    bool has_capabilities = cJSON_IsObject(json_get(meta, META "clientCapabilities"));
    incoming->is_stateless = json_get(meta, META "protocolVersion") || has_capabilities ||
                             strcmp(method, "server/discover") == 0;
    if (version && strcmp(version, STATELESS) != 0) {
        cJSON *data = cJSON_CreateObject();
        add_versions(data, "supported");
        json_add_text(data, "requested", version);
        request_refuse(incoming, UNSUPPORTED_VERSION,
                       "Unsupported protocol version; older ones begin with initialize", data);
    } else if (incoming->is_stateless && (!version || !has_capabilities)) {
        request_refuse(incoming, RPC_INVALID_PARAMS,
                       "\"_meta\" must have " META "protocolVersion and " META "clientCapabilities",
                       NULL);
    }
    return !incoming->is_over;
}

/* An agent can neither unmask secrets nor use credentials. */
static bool plan(struct jsonrpc_request *incoming, const struct op *op, const cJSON *arguments,
                 struct error *err)
{
    if (json_get(arguments, "cred"))
        return fail(err, "credentials are not offered over MCP");
    if (!op_knows_fields(op, arguments, err))
        return false;
    cJSON *params = arguments ? cJSON_Duplicate(arguments, true) : cJSON_CreateObject();
    while (json_get(params, "redactSecrets") || json_get(params, "noRedact")) {
        cJSON_DeleteItemFromObjectCaseSensitive(params, "redactSecrets");
        cJSON_DeleteItemFromObjectCaseSensitive(params, "noRedact");
    }
    bool ok = rpc_call_plan(&incoming->call, op, params, "mcp", err);
    cJSON_Delete(params);
    cJSON *request = incoming->call.request;
    incoming->call.form = AS_TEXT;
    if (!json_get(request, "format"))
        json_add_text(request, "format", "text");
    if (op->traits & OP_WAITS && !json_get(request, "timeoutMs"))
        json_add_count(request, "timeoutMs", DEFAULT_TIMEOUT_MS);
    if (ok && (request_runs(request) || json_flag(request, "settle")) &&
        !json_get(request, "maxBytes"))
        json_add_count(request, "maxBytes", DEFAULT_MAX_BYTES);
    /* Between an agent's calls, much can come and go, and old text is seldom what it waits for. */
    if (op->traits & OP_TAKES_PATTERNS && json_get(request, "pattern") &&
        !json_get(request, "sinceInput") && !json_flag(request, "new"))
        cJSON_AddTrueToObject(request, "sinceInput");
    return ok;
}

/* A fault in the arguments is the tool's result, so that a model gets to see it. */
static void call_tool(struct jsonrpc_request *incoming, const cJSON *params)
{
    const struct op *op = mcp_tool_named(json_text(params, "name"));
    const cJSON *arguments = json_get(params, "arguments");
    struct error err;
    if (!op) {
        request_refuse(incoming, RPC_INVALID_PARAMS, "unknown tool", NULL);
    } else if (arguments && !cJSON_IsObject(arguments) && !cJSON_IsNull(arguments)) {
        request_refuse(incoming, RPC_INVALID_PARAMS, "\"arguments\" must be an object", NULL);
    } else if (!plan(incoming, op, cJSON_IsNull(arguments) ? NULL : arguments, &err)) {
        cJSON *reply = reply_new(err.message);
        redactor_mask_json(incoming->peer->dispatcher->redactor, reply);
        answer(incoming, mcp_result(op, NULL, reply), false);
        cJSON_Delete(reply);
    }
}

static void begin(struct jsonrpc_request *incoming, const char *method, const cJSON *params)
{
    if (!incoming->id) {
        if (strcmp(method, "notifications/cancelled") == 0)
            peer_cancel(incoming->peer, json_get(params, "requestId"), true);
        request_answer(incoming, NULL);
    } else if (strcmp(method, "initialize") == 0) {
        initialize(incoming, params);
    } else if (!accept_revision(incoming, method, params)) {
        return;
    } else if (strcmp(method, "server/discover") == 0) {
        cJSON *result = introduction();
        add_versions(result, "supportedVersions");
        answer(incoming, result, true);
    } else if (strcmp(method, "ping") == 0) {
        answer(incoming, cJSON_CreateObject(), false);
    } else if (strcmp(method, "tools/list") == 0) {
        cJSON *result = cJSON_CreateObject();
        cJSON_AddItemToObject(result, "tools", mcp_list_tools());
        answer(incoming, result, true);
    } else if (strcmp(method, "tools/call") == 0) {
        call_tool(incoming, params);
    } else {
        request_refuse(incoming, RPC_NO_SUCH_METHOD, "unknown method", NULL);
    }
}

static void await_first_screen(struct jsonrpc_request *incoming)
{
    const char *text = json_text(incoming->call.reply, "text");
    char *name = mem_string_until(text, "\n");
    cJSON *arguments = cJSON_CreateObject();
    json_add_text(arguments, "name", name);
    cJSON_AddTrueToObject(arguments, "prompt");
    json_add_count(arguments, "stableMs", FIRST_SCREEN_REST_MS);
    json_add_count(arguments, "timeoutMs", FIRST_SCREEN_TIMEOUT_MS);
    incoming->start_reply = incoming->call.reply;
    incoming->call.reply = NULL;
    rpc_call_free(&incoming->call, incoming->peer->dispatcher);
    plan(incoming, op_named("wait"), arguments, &(struct error){0});
    cJSON_Delete(arguments);
    free(name);
}

static void conclude(struct jsonrpc_request *incoming)
{
    const struct rpc_call *call = &incoming->call;
    if (incoming->start_reply)
        answer(incoming, mcp_result_of_start(incoming->start_reply, call->reply), false);
    else if (call->op->program.gives == GIVES_NAME && json_flag(call->reply, "ok"))
        await_first_screen(incoming);
    else
        answer(incoming, mcp_result(call->op, call->request, call->reply), false);
}

const struct dialect mcp_dialect = {begin, conclude, .wants_whole_ids = true};
