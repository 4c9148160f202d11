/* The Model Context Protocol: see dialects.h. */
#include "formats/base/text.h"
#include "record/rpc/dialects.h"
#include "record/rpc/mcp_results.h"
#include "record/rpc/mcp_tools.h"

/* It has no handshake: each request names it. */
#define STATELESS "2026-07-28"
#define NEWEST_WITH_HANDSHAKE "2025-11-25"
#define WITHOUT_BATCHES NEWEST_WITH_HANDSHAKE "|2025-06-18"
#define WITH_HANDSHAKE WITHOUT_BATCHES "|2025-03-26|2024-11-05"
#define META "io.modelcontextprotocol/"

/* The official clients give up after 60 s. */
enum { USUAL_TIMEOUT_MS = 50000 };
enum { UNSUPPORTED_VERSION = -32022, CACHE_MS = 3600000 };

static void add_identity(cJSON *object, const char *key)
{
    cJSON *server = cJSON_AddObjectToObject(object, key);
    json_add_text(server, "name", "ttyreel");
    json_add_text(server, "version", TTYREEL_VERSION);
}

static void answer(struct call *call, cJSON *result, bool can_be_cached)
{
    if (call->is_stateless) {
        json_add_text(result, "resultType", "complete");
        add_identity(cJSON_AddObjectToObject(result, "_meta"), META "serverInfo");
    }
    if (call->is_stateless && can_be_cached) {
        json_add_count(result, "ttlMs", CACHE_MS);
        json_add_text(result, "cacheScope", "public");
    }
    call_answer(call, result);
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

static void initialize(struct call *call, const cJSON *params)
{
    const char *asked = json_text(params, "protocolVersion");
    const char *version =
        asked && text_choice(WITH_HANDSHAKE, asked) >= 0 ? asked : NEWEST_WITH_HANDSHAKE;
    cJSON *result = introduction();
    json_add_text(result, "protocolVersion", version);
    add_identity(result, "serverInfo");
    call->peer->refuses_batches = text_choice(WITHOUT_BATCHES, version) >= 0;
    call_answer(call, result);
}

static void add_versions(cJSON *object, const char *key)
{
    cJSON_AddItemToObject(object, key,
                          cJSON_CreateStringArray((const char *const[]){STATELESS}, 1));
}

/* Refuses the call if it names a revision, and does not keep to it. */
static bool accept_revision(struct call *call, const char *method, const cJSON *params)
{
    const cJSON *meta = json_get(params, "_meta");
    const char *version = json_text(meta, META "protocolVersion");
    bool has_capabilities = cJSON_IsObject(json_get(meta, META "clientCapabilities"));
    call->is_stateless = json_get(meta, META "protocolVersion") || has_capabilities ||
                         strcmp(method, "server/discover") == 0;
    if (version && strcmp(version, STATELESS) != 0) {
        cJSON *data = cJSON_CreateObject();
        add_versions(data, "supported");
        json_add_text(data, "requested", version);
        call_refuse(call, UNSUPPORTED_VERSION,
                    "Unsupported protocol version; older ones begin with initialize", data);
    } else if (call->is_stateless && (!version || !has_capabilities)) {
        call_refuse(call, RPC_INVALID_PARAMS,
                    "\"_meta\" must have " META "protocolVersion and " META "clientCapabilities",
                    NULL);
    }
    return !call->is_over;
}

/* An agent can neither unmask secrets nor use credentials. */
static bool plan(struct call *call, const struct op *op, const cJSON *arguments, struct error *err)
{
    if (json_get(arguments, "cred"))
        return fail(err, "credentials are not offered over MCP");
    cJSON *params = arguments ? cJSON_Duplicate(arguments, true) : cJSON_CreateObject();
    while (json_get(params, "redactSecrets") || json_get(params, "noRedact")) {
        cJSON_DeleteItemFromObjectCaseSensitive(params, "redactSecrets");
        cJSON_DeleteItemFromObjectCaseSensitive(params, "noRedact");
    }
    bool ok = errand_plan(&call->errand, op, params, "mcp", err);
    cJSON_Delete(params);
    cJSON *request = call->errand.request;
    call->errand.as_text = true;
    if (!json_get(request, "format"))
        json_add_text(request, "format", "text");
    if (op->traits & OP_WAITS && !json_get(request, "timeoutMs"))
        json_add_count(request, "timeoutMs", USUAL_TIMEOUT_MS);
    return ok;
}

/* A fault in the arguments is the tool's result, so that a model gets to see it. */
static void call_tool(struct call *call, const cJSON *params)
{
    const struct op *op = mcp_tool_named(json_text(params, "name"));
    const cJSON *arguments = json_get(params, "arguments");
    struct error err;
    if (!op) {
        call_refuse(call, RPC_INVALID_PARAMS, "unknown tool", NULL);
    } else if (arguments && !cJSON_IsObject(arguments) && !cJSON_IsNull(arguments)) {
        call_refuse(call, RPC_INVALID_PARAMS, "\"arguments\" must be an object", NULL);
    } else if (!plan(call, op, cJSON_IsNull(arguments) ? NULL : arguments, &err)) {
        cJSON *reply = reply_new(err.message);
        redactor_mask_json(call->peer->errands->redactor, reply);
        answer(call, mcp_result(op, NULL, reply), false);
        cJSON_Delete(reply);
    }
}

static void begin(struct call *call, const char *method, const cJSON *params)
{
    if (!call->id) {
        if (strcmp(method, "notifications/cancelled") == 0)
            peer_cancel(call->peer, json_get(params, "requestId"), true);
        call_answer(call, NULL);
    } else if (strcmp(method, "initialize") == 0) {
        initialize(call, params);
    } else if (!accept_revision(call, method, params)) {
        return;
    } else if (strcmp(method, "server/discover") == 0) {
        cJSON *result = introduction();
        add_versions(result, "supportedVersions");
        answer(call, result, true);
    } else if (strcmp(method, "ping") == 0) {
        answer(call, cJSON_CreateObject(), false);
    } else if (strcmp(method, "tools/list") == 0) {
        cJSON *result = cJSON_CreateObject();
        cJSON_AddItemToObject(result, "tools", mcp_list_tools());
        answer(call, result, true);
    } else if (strcmp(method, "tools/call") == 0) {
        call_tool(call, params);
    } else {
        call_refuse(call, RPC_NO_SUCH_METHOD, "unknown method", NULL);
    }
}

static void conclude(struct call *call)
{
    answer(call, mcp_result(call->errand.op, call->errand.request, call->errand.reply), false);
}

const struct dialect mcp_dialect = {begin, conclude, .wants_whole_ids = true};
