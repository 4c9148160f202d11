/* The Model Context Protocol: see dialects.h. */
#include "formats/base/map.h"
#include "formats/base/text.h"
#include "record/ops/ops.h"
#include "record/rpc/dialects.h"
#include "record/rpc/mcp_results.h"

/* An agent cannot use these, or has no need to be told of them. */
#define NEVER_LISTED "redactSecrets|noRedact|cred|question|keep|policy|clipFormat"
#define POSITION_HELP "a moment: 12.5, 50%, marker:LABEL, match:REGEX, command:N"
#define ONLY_FOR_READING "scrollback|format|redact"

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
    bool gives_input = op->traits & OP_SETTLES;
    return text_choice(NEVER_LISTED, field->key) < 0 &&
           !json_get(json_get(schema, "properties"), field->key) &&
           !(gives_input && text_choice(ONLY_FOR_READING, field->key) >= 0) &&
           !(op->query && strcmp(field->key, "redact") == 0);
}

/*
 * A field that several tools share is described only at the first, as agents pay for every token.
 */
static void add_fields(const struct op *op, const struct field *fields, cJSON *schema,
                       struct map *explained)
{
    for (const struct field *field = fields; field->type; field++) {
        if (!is_listed(op, field, schema))
            continue;
        bool is_position = field->value && strcmp(field->value, "POS") == 0;
        const char *help = is_position ? POSITION_HELP : field->help;
        uint64_t key = mem_hash(help, strlen(help));
        cJSON *property = field_add_to_schema(field, schema);
        if (!map_get(explained, key))
            json_add_text(property, "description", help);
        map_put(explained, key, property);
    }
}

/* The "tools" of a tools/list result. */
static cJSON *mcp_list_tools(void)
{
    cJSON *tools = cJSON_CreateArray();
    struct map explained = {0};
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
            add_fields(op, session_name_fields, schema, &explained);
        add_fields(op, op->fields, schema, &explained);
        add_fields(op, op_shared_fields(op), schema, &explained);
        if (op == op_named("send")) /* as it has no credentials here */
            cJSON_AddItemToArray(json_get(schema, "required"), cJSON_CreateString("data"));
        cJSON *annotations = cJSON_AddObjectToObject(tool, "annotations");
        if (op->traits & OP_ONLY_READS)
            cJSON_AddTrueToObject(annotations, "readOnlyHint");
        else
            cJSON_AddBoolToObject(annotations, "destructiveHint", !(op->traits & OP_IS_HARMLESS));
    }
    map_free(&explained, NULL);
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
    json_add_text(result, "instructions",
                  "Start a program, wait for its screen, then send input with settle. In a shell, "
                  "use run. Prefer waiting for a pattern or a prompt to waiting for silence. Ask a "
                  "finished run with info, commands, grep and transcript.");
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

static void conclude(struct jsonrpc_request *incoming)
{
    answer(incoming, mcp_result(incoming->call.op, incoming->call.request, incoming->call.reply),
           false);
}

const struct dialect mcp_dialect = {begin, conclude, .wants_whole_ids = true};
