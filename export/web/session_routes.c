#include "export/web/session_routes.h"

#include <stdlib.h>

#include "export/html/chunk.h"
#include "formats/base/text.h"
#include "formats/store/store.h"

enum { MAX_TYPING_TABS = 64 };

#define NOT_LIVE "That session is not live any more.\n"

/* Each stands for a tab that has switched typing on, and the command that it did so for. */
static uint64_t typing_tabs[MAX_TYPING_TABS];
static size_t typing_switches;

static void respond_with_sessions(struct http_request *request)
{
    const cJSON *info;
    cJSON_ArrayForEach (info, json_get(request->call.reply, "sessions"))
        unrecorded_sessions_note(&request->server->unrecorded, &request->server->dispatcher, info);
    http_respond_with_reply(request);
}

void get_sessions(struct http_request *request)
{
    cJSON *params = cJSON_CreateObject();
    json_add_count(params, "finished", 0);
    http_call(request, "list", params, respond_with_sessions);
}

static cJSON *session_params(const struct http_request *request)
{
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "name", request->subject);
    return params;
}

void ask_session(struct http_request *request, void (*conclude)(struct http_request *request))
{
    if (store_name_is_valid(request->subject))
        http_call(request, "info", session_params(request), conclude);
    else
        http_refuse(request, MHD_HTTP_NOT_FOUND, NOT_LIVE);
}

/* From the reply to `info`, and the body's `tab`; 0 if the session is not live. */
static uint64_t tab_key_of(const struct http_request *request)
{
    const uint64_t parts[] = {(uint64_t)json_integer(request->call.reply, "pid", 0),
                              (uint64_t)json_integer(request->body, "tab", 0)};
    return json_flag(request->call.reply, "alive") ? parts[0] << 32 | (uint32_t)parts[1] : 0;
}

/* The session is another process, and ANSI is the form in which its masked screen can be sent. */
static void add_screen(cJSON *state, const cJSON *reply)
{
    struct size size = {json_integer(reply, "cols", 0), json_integer(reply, "rows", 0)};
    const cJSON *cursor = json_get(reply, "cursor");
    struct look_options options = DEFAULT_LOOK;
    static struct look look;
    static bool has_look;
    options.system_fonts = false;
    has_look =
        has_look || look_open(&look, &options, &(struct cast_header){0}, true, &(struct error){0});
    if (!json_text(reply, "text") || !size_is_allowed(size) || !has_look)
        return;
    struct buf text = {0};
    int y = 0;
    for (const char *row = json_text(reply, "text"); *row; row += strcspn(row, "\n") + 1)
        buf_printf(&text, "\033[%dH%.*s", ++y, (int)strcspn(row, "\n"), row);
    buf_printf(&text, "\033[%d;%dH\033[?25%c", json_integer(cursor, "y", 0) + 1,
               json_integer(cursor, "x", 0) + 1, json_flag(cursor, "visible") ? 'h' : 'l');
    struct term *term = term_new(size);
    term_write(term, 0, text.data, text.length);
    struct chunk chunk = {.table.look = &look};
    chunk_add_frame(&chunk, term_screen(term), 0);
    text.length = 0;
    chunk_write(&chunk, &text);
    cJSON_AddRawToObject(state, "screen", buf_string(&text));
    term_free(term);
    buf_free(&text);
}

static void respond_with_screen(struct http_request *request)
{
    add_screen(request->body, request->call.reply);
    http_respond_json(request, request->body);
}

/* The session's `info`, with its `screen` unless that is as the parameter `seen` describes it. */
void get_live_state(struct http_request *request)
{
    const cJSON *info = request->call.reply;
    struct http_server *server = request->server;
    unrecorded_sessions_note(&server->unrecorded, &server->dispatcher, info);
    const struct unrecorded_session *ended =
        json_flag(info, "ok") ? NULL
                              : unrecorded_sessions_find(&server->unrecorded, request->subject);
    if (!ended && !json_flag(info, "ok")) {
        http_refuse(request, MHD_HTTP_NOT_FOUND, NOT_LIVE);
        return;
    }
    cJSON_Delete(request->body);
    cJSON *state = request->body = cJSON_Duplicate(ended ? ended->info : info, true);
    if (ended) {
        json_set(state, "alive", cJSON_CreateFalse());
        json_set(state, "exitCode",
                 cJSON_CreateNumber(json_number(ended->wait.reply, "exitCode", 0)));
        add_screen(state, ended->wait.reply);
    }
    char *version =
        format_string("%s %.0f", json_text(state, "startedAt"), json_number(state, "revision", -1));
    bool is_seen =
        http_parameter(request, "seen") && strcmp(http_parameter(request, "seen"), version) == 0;
    json_add_text(state, "version", version);
    free(version);
    if (ended || is_seen) {
        http_respond_json(request, state);
        return;
    }
    cJSON *params = session_params(request);
    json_add_text(params, "format", "ansi");
    http_call(request, "read", params, respond_with_screen);
}

void get_feed(struct http_request *request)
{
    const char *path = json_text(request->call.reply, "path");
    if (!path) {
        http_refuse(request, MHD_HTTP_NOT_FOUND, "That session has no recording.\n");
        return;
    }
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "name", path);
    http_call(request, "events", params, http_respond_with_reply);
}

/* The body has `question` and `text`. The session refuses it unless that question is still open. */
void post_answer(struct http_request *request)
{
    const char *text = json_text(request->body, "text");
    if (!cJSON_IsNumber(json_get(request->body, "question")) || !text) {
        http_refuse(request, MHD_HTTP_BAD_REQUEST, "An answer needs a question and a text.\n");
    } else if (!*text && !json_flag(request->body, "onlyEnter")) {
        http_refuse(request, MHD_HTTP_BAD_REQUEST, "The answer is empty.\n");
    } else {
        cJSON *params = session_params(request);
        json_add_copy(params, "question", json_get(request->body, "question"));
        json_add_text(params, "data", text);
        http_call(request, "send", params, http_respond_with_reply);
    }
}

/* The body has `on` and `tab`. It holds only for the session's present command. */
void switch_typing(struct http_request *request)
{
    uint64_t tab = tab_key_of(request);
    if (!tab) {
        http_refuse(request, MHD_HTTP_CONFLICT, NOT_LIVE);
        return;
    }
    for (size_t i = 0; i < MAX_TYPING_TABS; i++)
        typing_tabs[i] = typing_tabs[i] == tab ? 0 : typing_tabs[i];
    if (json_flag(request->body, "on"))
        typing_tabs[typing_switches++ % MAX_TYPING_TABS] = tab;
    http_respond_with_reply(request);
}

/* The body has `text`, `paste` or `key`. The log gets that there was input, but never what. */
void send_input(struct http_request *request)
{
    const char *key = json_text(request->body, "key");
    const char *pasted = json_text(request->body, "paste");
    bool is_on = false;
    for (size_t i = 0; i < MAX_TYPING_TABS; i++)
        is_on |= typing_tabs[i] && typing_tabs[i] == tab_key_of(request);
    if (!is_on) {
        http_refuse(request, MHD_HTTP_FORBIDDEN, "Typing into that session is switched off.\n");
        return;
    }
    cJSON *params = session_params(request);
    if (key)
        cJSON_AddItemToObject(params, "keys", cJSON_CreateStringArray(&key, 1));
    else
        json_add_text(params, "data", pasted ? pasted : json_text(request->body, "text"));
    cJSON_AddFalseToObject(params, "enter");
    cJSON_AddTrueToObject(params, "unlogged");
    http_call(request, key ? "keys" : pasted ? "paste" : "send", params, http_respond_with_reply);
}
