#include "record/rpc/mcp.h"

#include "record/ops/ops.h"
#include "record/rpc/mcp_tools.h"

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    NO_SUCH_METHOD = -32601,
    INVALID_PARAMS = -32602
};

#define NEWEST_PROTOCOL "2025-11-25"
#define KNOWN_PROTOCOLS NEWEST_PROTOCOL "|2025-06-18|2025-03-26|2024-11-05"

static void respond(const cJSON *id, const char *key, cJSON *value)
{
    cJSON *response = cJSON_CreateObject();
    json_add_text(response, "jsonrpc", "2.0");
    cJSON_AddItemToObject(response, "id", id ? cJSON_Duplicate(id, true) : cJSON_CreateNull());
    cJSON_AddItemToObject(response, key, value);
    json_print_line(response);
    fflush(stdout);
}

static void refuse(const cJSON *id, int code, const char *message)
{
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    json_add_text(error, "message", message);
    respond(id, "error", error);
}

static cJSON *initialize(const cJSON *params)
{
    const char *asked = json_text(params, "protocolVersion");
    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "protocolVersion",
                  asked && text_choice(KNOWN_PROTOCOLS, asked) >= 0 ? asked : NEWEST_PROTOCOL);
    cJSON_AddObjectToObject(cJSON_AddObjectToObject(result, "capabilities"), "tools");
    cJSON *server = cJSON_AddObjectToObject(result, "serverInfo");
    json_add_text(server, "name", "ttyreel");
    json_add_text(server, "version", TTYREEL_VERSION);
    json_add_text(result, "instructions",
                  "Start a program, wait for its screen, then send input and wait again. "
                  "Prefer waiting for a pattern or a prompt to waiting for silence.");
    return result;
}

static void handle(const char *self, const cJSON *message)
{
    const cJSON *id = json_get(message, "id");
    const cJSON *params = json_get(message, "params");
    const char *method = json_text(message, "method");
    if (method ? !id : json_get(message, "result") || json_get(message, "error"))
        return; /* notifications and responses get no answer */
    if (!method) {
        refuse(id, INVALID_REQUEST, "expected an object with \"method\"");
    } else if (strcmp(method, "initialize") == 0) {
        respond(id, "result", initialize(params));
    } else if (strcmp(method, "ping") == 0) {
        respond(id, "result", cJSON_CreateObject());
    } else if (strcmp(method, "tools/list") == 0) {
        cJSON *result = cJSON_CreateObject();
        cJSON_AddItemToObject(result, "tools", mcp_list_tools());
        respond(id, "result", result);
    } else if (strcmp(method, "tools/call") == 0) {
        const char *name = json_text(params, "name");
        cJSON *result = name ? mcp_call_tool(self, name, json_get(params, "arguments")) : NULL;
        if (result)
            respond(id, "result", result);
        else
            refuse(id, INVALID_PARAMS, "unknown tool");
    } else {
        refuse(id, NO_SUCH_METHOD, "unknown method");
    }
}

/* Keeps no more than one byte over the limit. */
static bool read_line(struct buf *line)
{
    line->length = 0;
    int c;
    while ((c = getchar_unlocked()) != EOF && c != '\n')
        if (line->length <= MAX_REQUEST)
            buf_add_char(line, (char)c);
    return c != EOF || line->length > 0;
}

void mcp_serve(const char *self)
{
    struct buf line = {0};
    while (read_line(&line) && !ferror(stdout)) {
        if (strspn(buf_string(&line), " \r") == line.length)
            continue;
        cJSON *message = line.length <= MAX_REQUEST ? json_parse(line.data, line.length) : NULL;
        if (message)
            handle(self, message);
        else if (line.length > MAX_REQUEST)
            refuse(NULL, INVALID_REQUEST, "the request is over the limit of 16 MB");
        else
            refuse(NULL, PARSE_ERROR, "expected one JSON value a line");
        cJSON_Delete(message);
    }
    buf_free(&line);
}
