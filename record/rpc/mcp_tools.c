#include "record/rpc/mcp_tools.h"

#include "formats/base/map.h"
#include "formats/base/text.h"

/* An agent cannot use these, or has no need to be told of them. */
#define NEVER_LISTED "redactSecrets|noRedact|cred|question|keep|policy"
#define ONLY_FOR_READING "scrollback|format|redact"

/* As a tool, the report is called what reel-replay calls it. */
static const char *tool_name(const struct op *op)
{
    return strcmp(op->name, "report") == 0 ? "info" : op->name;
}

const struct op *mcp_tool_named(const char *name)
{
    for (const struct op *op = ops; name && op->name; op++)
        if (op->traits & OP_IS_TOOL && strcmp(tool_name(op), name) == 0)
            return op;
    return NULL;
}

static bool is_listed(const struct op *op, const struct field *field, const cJSON *schema)
{
    bool gives_input = op->traits & OP_SETTLES;
    return text_choice(NEVER_LISTED, field->key) < 0 &&
           !json_get(json_get(schema, "properties"), field->key) &&
           !(gives_input && text_choice(ONLY_FOR_READING, field->key) >= 0);
}

/* What many tools share is explained at the first of them. */
static void add_fields(const struct op *op, const struct field *fields, cJSON *schema,
                       struct map *explained)
{
    for (const struct field *field = fields; field->key; field++) {
        if (!is_listed(op, field, schema))
            continue;
        uint64_t key = mem_hash(field->help, strlen(field->help));
        cJSON *property = field_add_to_schema(field, schema);
        if (!map_get(explained, key))
            json_add_text(property, "description", field->help);
        map_put(explained, key, property);
    }
}

cJSON *mcp_list_tools(void)
{
    cJSON *tools = cJSON_CreateArray();
    struct map explained = {0};
    for (const struct op *op = ops; op->name; op++) {
        if (!(op->traits & OP_IS_TOOL))
            continue;
        cJSON *tool = json_push_object(tools);
        json_add_text(tool, "name", tool_name(op));
        json_add_text(tool, "description", op->help);
        cJSON *schema = cJSON_AddObjectToObject(tool, "inputSchema");
        json_add_text(schema, "type", "object");
        cJSON_AddObjectToObject(schema, "properties");
        add_fields(op, op->begin ? session_name_fields : NO_FIELDS, schema, &explained);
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
