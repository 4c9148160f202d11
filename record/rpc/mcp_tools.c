#include "record/rpc/mcp_tools.h"

#include "record/ops/replies.h"
#include "record/rpc/client.h"
#include "record/rpc/mcp_programs.h"
#include "replay/redact/redactor.h"

static const struct field session_fields[] = {
    {"name", FIELD_TEXT, "the session's name", NULL, true}, {0}};

/* Returns the tool's input schema, for more fields. */
static cJSON *add_tool(cJSON *tools, const char *name, const char *help, const struct field *fields)
{
    cJSON *tool = json_push_object(tools);
    json_add_text(tool, "name", name);
    json_add_text(tool, "description", help);
    cJSON *schema = cJSON_AddObjectToObject(tool, "inputSchema");
    fields_add_to_schema(fields, schema);
    return schema;
}

/* An agent can neither unmask secrets nor use credentials; `read` has the other ways to see a
 * screen. */
static void hide_fields(const struct op *op, cJSON *schema)
{
    static const char *const everywhere[] = {"redactSecrets", "noRedact", "cred"};
    static const char *const for_input[] = {"scrollback", "format", "redact"};
    cJSON *properties = json_get(schema, "properties");
    if (json_get(properties, "cred"))
        cJSON_AddItemToArray(json_get(schema, "required"), cJSON_CreateString("data"));
    for (size_t i = 0; i < COUNT_OF(everywhere); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(properties, everywhere[i]);
    for (size_t i = 0; op->traits & OP_SETTLES && i < COUNT_OF(for_input); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(properties, for_input[i]);
}

cJSON *mcp_list_tools(void)
{
    cJSON *tools = cJSON_CreateArray();
    for (const struct program_tool *tool = program_tools; tool->name; tool++)
        add_tool(tools, tool->name, tool->help, tool->fields);
    add_tool(tools, "list", "List the live sessions", NO_FIELDS);
    for (const struct op *op = ops; op->name; op++) {
        if (!(op->traits & OP_IS_TOOL))
            continue;
        cJSON *schema = add_tool(tools, op->name, op->help, session_fields);
        fields_add_to_schema(op->fields, schema);
        fields_add_to_schema(op_shared_fields(op), schema);
        hide_fields(op, schema);
    }
    return tools;
}

static void write_screen(const cJSON *reply, struct buf *out)
{
    if (json_text(reply, "reason"))
        buf_printf(out, "[wait ended by %s after %d ms%s%s]\n", json_text(reply, "reason"),
                   json_integer(reply, "waitedMs", 0), json_flag(reply, "met") ? "" : "; not met",
                   json_flag(reply, "password") ? "; password prompt" : "");
    if (cJSON_IsObject(json_get(reply, "matched")))
        buf_printf(out, "[matched: %s]\n", json_text(json_get(reply, "matched"), "text"));
    if (json_text(reply, "class") && !json_flag(reply, "password"))
        buf_printf(out, "[prompt: %s]\n", json_text(reply, "class"));
    if (cJSON_IsFalse(json_get(reply, "settled")))
        buf_add_string(out, "[the screen did not settle]\n");
    if (!json_flag(reply, "alive"))
        buf_printf(out, "[the command has ended, with status %d]\n",
                   json_integer(reply, "exitCode", -1));
    if (json_text(reply, "castError"))
        buf_printf(out, "[the recording ends early: %s]\n", json_text(reply, "castError"));
    buf_add_string(out, json_text(reply, "text"));
}

static void write_output(const cJSON *reply, struct buf *out)
{
    int status = json_integer(reply, "status", -1);
    buf_add_string(out, json_text(reply, "output"));
    if (reply_run_trouble(reply))
        buf_printf(out, "[%s]", reply_run_trouble(reply));
    else if (status != 0 || out->length == 0)
        buf_printf(out, "[status %d]", status);
}

static bool call_op(const struct op *op, const cJSON *arguments, struct buf *out, struct error *err)
{
    if (!fields_check(session_fields, arguments, err))
        return false;
    if (json_get(arguments, "cred"))
        return fail(err, "credentials are not offered over MCP");
    const char *name = json_text(arguments, "name");
    cJSON *request = cJSON_CreateObject();
    json_add_text(request, "op", op->name);
    json_add_text(request, "source", "mcp");
    cJSON_AddTrueToObject(request, "redactSecrets");
    cJSON_AddArrayToObject(request, "noRedact");
    if (!json_text(arguments, "format"))
        json_add_text(request, "format", "text");
    const cJSON *argument;
    cJSON_ArrayForEach (argument, arguments)
        if (!json_get(request, argument->string))
            cJSON_AddItemToObject(request, argument->string, cJSON_Duplicate(argument, true));

    cJSON *reply = request_check(request, err) ? client_ask(name, request, err) : NULL;
    bool ok = reply && reply_check(reply, name, err);
    if (ok && request_shows_screen(request))
        write_screen(reply, out);
    else if (ok && op->traits & OP_RUNS)
        write_output(reply, out);
    else if (ok)
        buf_add_string(out, "ok");
    cJSON_Delete(reply);
    cJSON_Delete(request);
    return ok;
}

static void write_sessions(struct redactor *redactor, struct buf *out)
{
    cJSON *list = client_list();
    cJSON *session;
    redactor_learn_json(redactor, list, IN_HEADER, 0);
    cJSON_ArrayForEach (session, list)
        redactor_mask_json(redactor, session);
    json_write_line(out, list);
    cJSON_Delete(list);
}

cJSON *mcp_call_tool(const char *self, const char *name, const cJSON *arguments)
{
    const struct op *op = op_named(name);
    const struct program_tool *tool = program_tools;
    while (tool->name && strcmp(tool->name, name) != 0)
        tool++;
    bool lists = strcmp(name, "list") == 0;
    if (!tool->name && !lists && !(op && op->traits & OP_IS_TOOL))
        return NULL;

    struct error err;
    struct mcp_result result = {0};
    struct redactor *redactor = redactor_new(&(struct redact_options){.secrets = true}, &err);
    bool ok = true;
    if (lists)
        write_sessions(redactor, &result.text);
    else if (tool->name)
        ok = fields_check(tool->fields, arguments, &err) &&
             program_tool_run(tool, self, arguments, &result, &err);
    else
        ok = call_op(op, arguments, &result.text, &err);
    if (!ok)
        buf_add_string(&result.text, err.message);
    result.is_error |= !ok;
    /* Messages quote their arguments. */
    if (result.is_error)
        redactor_mask_text(redactor, "", &result.text);
    redactor_free(redactor);
    return mcp_result_finish(&result);
}
