#include "export/web/routes.h"

#include <stdlib.h>

#include "export/html/page.h"
#include "export/web/event_stream.h"
#include "formats/base/text.h"
#include "formats/os/linked_file.h"

enum { MAX_SEARCH_BYTES = 200000, LARGEST_DOWNLOAD = 200000000, MAX_TYPING_SESSIONS = 64 };

#define NOT_LIVE "That session is not live any more.\n"
#define NOT_STORED "That run is not in the store. It may have been pruned.\n"
#define HTML "text/html; charset=utf-8"

extern const char store_css[], live_js[], store_js[];
LINK_FILE(store_css, "export/web/store.css");
LINK_FILE(live_js, "export/web/live.js");
LINK_FILE(store_js, "export/web/store.js");

/* The pids of the commands for which the user has switched typing on. */
static int typing_pids[MAX_TYPING_SESSIONS];
static size_t typing_switches;

static void write_page(struct buf *page)
{
    struct buf css = {0};
    struct buf script = {0};
    page_add_css(&css);
    buf_add_string(&css, store_css);
    page_add_scripts(&script);
    buf_printf(&script, "%s%sopenStore(document.currentScript.parentElement);\n", live_js,
               store_js);
    page_write_head("ttyreel", &css, &script, true, page);
    buf_printf(page,
               "<body>\n<div class=\"ttyreel tr-page\">\n<noscript>This page needs "
               "JavaScript.</noscript>\n<script>%s</script>\n</div>\n</body>\n</html>\n",
               buf_string(&script));
    buf_free(&css);
    buf_free(&script);
}

static void get_page(struct http_request *request)
{
    struct buf page = {0};
    write_page(&page);
    http_respond(request, HTML, &page);
}

/* Takes over the parameters. */
static void call(struct http_request *request, const char *op, cJSON *params,
                 void (*conclude)(struct http_request *request))
{
    struct error err;
    rpc_call_free(&request->call, &request->server->dispatcher);
    request->conclude = conclude;
    if (!rpc_call_plan(&request->call, op_named(op), params, "web", &err))
        http_refuse(request, MHD_HTTP_BAD_REQUEST, err.message);
    cJSON_Delete(params);
}

static void respond_with_reply(struct http_request *request)
{
    const cJSON *reply = request->call.reply;
    if (json_flag(reply, "ok"))
        http_respond_json(request, reply);
    else
        http_refuse(request, request->call.op->begin ? MHD_HTTP_CONFLICT : MHD_HTTP_BAD_REQUEST,
                    json_text(reply, "error"));
}

/* ---- Runs. An address names one by its label in the store, and never by a path. */

static bool add_run(struct http_request *request, cJSON *params, const char *key, const char *label)
{
    struct runs runs;
    store_list_own(&runs);
    for (size_t i = 0; i < runs.count; i++)
        if (strcmp(runs.items[i].label, label) == 0)
            json_add_text(params, key, runs.items[i].path);
    runs_free(&runs);
    if (!json_get(params, key))
        http_refuse(request, MHD_HTTP_NOT_FOUND, NOT_STORED);
    return !request->response;
}

static const char *parameter(const struct http_request *request, const char *key)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, key);
}

static bool add_query_parameter(struct http_request *request, cJSON *params,
                                const struct field *field)
{
    const char *text = field->name ? parameter(request, field->key) : NULL;
    struct error err;
    if (!text)
        return true;
    if (field->value && strcmp(field->value, "RECORDING") == 0)
        return add_run(request, params, field->key, text);
    bool names_file = field->value && strstr(field->value, "FILE");
    if (!(names_file ? fail(&err, "reel-web reads no files")
                     : field_parse_to_json(field, params, text, &err))) {
        error_prefix(&err, "invalid %s", field->key);
        http_refuse(request, MHD_HTTP_BAD_REQUEST, err.message);
    }
    return !request->response;
}

/* ask/QUERY/RUN?FIELD=VALUE, or without a run for a query of all of them. */
static void get_query(struct http_request *request)
{
    char *name = mem_string_until(request->subject, "/");
    const char *label = text_after(request->subject + strlen(name), "/");
    const struct op *op = op_named(name);
    free(name);
    if (!op || !op->query || !(label ? !!op->query->run : !!op->query->run_on_many)) {
        http_refuse(request, MHD_HTTP_NOT_FOUND, "There is no such query.\n");
        return;
    }
    cJSON *params = cJSON_CreateObject();
    bool ok = !label || add_run(request, params, "name", label);
    for (const struct field *field = op->fields; ok && field->type; field++)
        ok = add_query_parameter(request, params, field);
    if (!ok) {
        cJSON_Delete(params);
        return;
    }
    bool searches_all = !label && op->query->run;
    cJSON_AddTrueToObject(params, "onlyStored");
    if (searches_all)
        json_set(params, "all", cJSON_CreateTrue());
    call(request, op->name, params, respond_with_reply);
    request->call.max_output = searches_all ? MAX_SEARCH_BYTES : 0;
}

static void respond_with_file(struct http_request *request)
{
    const cJSON *asked = request->call.request;
    const char *type = json_is(asked, "clipFormat", "html")  ? HTML
                       : json_is(asked, "clipFormat", "gif") ? "image/gif"
                                                             : "image/png";
    if (!json_flag(request->call.reply, "ok"))
        respond_with_reply(request);
    else if (json_flag(request->call.reply, "truncated"))
        http_refuse(request, MHD_HTTP_BAD_REQUEST,
                    "That would be too large; choose a shorter range.\n");
    else
        http_respond(request, type, &request->call.job.output);
}

/* A clip in that format, or for NULL a PNG. */
static void get_file(struct http_request *request, const char *clip_format)
{
    cJSON *params = cJSON_CreateObject();
    if (!add_run(request, params, "name", request->subject)) {
        cJSON_Delete(params);
        return;
    }
    static const char *const positions[] = {"at", "from", "to"};
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        json_add_text(params, positions[i], parameter(request, positions[i]));
    json_add_text(params, "clipFormat", clip_format);
    json_add_text(params, "output", "-");
    call(request, clip_format ? "export" : "snap", params, respond_with_file);
    request->call.form = AS_BYTES;
    request->call.max_output = LARGEST_DOWNLOAD;
}

static void get_report(struct http_request *request)
{
    get_file(request, "html");
}

static void get_picture(struct http_request *request)
{
    get_file(request, NULL);
}

static void get_clip(struct http_request *request)
{
    get_file(request, "gif");
}

/* ---- Live sessions */

static void get_sessions(struct http_request *request)
{
    cJSON *params = cJSON_CreateObject();
    json_add_count(params, "finished", 0);
    call(request, "list", params, respond_with_reply);
}

static cJSON *session_params(const struct http_request *request)
{
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "name", request->subject);
    return params;
}

/* From the reply to `info`; 0 if the session is not live. */
static int command_pid(const struct http_request *request)
{
    return json_flag(request->call.reply, "alive") ? json_integer(request->call.reply, "pid", 0)
                                                   : 0;
}

static void follow_session(struct http_request *request)
{
    struct event_stream *stream =
        command_pid(request) ? event_stream_new(&request->server->dispatcher, request->call.reply)
                             : NULL;
    if (stream)
        http_respond_with_events(request, stream);
    else
        http_refuse(request, MHD_HTTP_NOT_FOUND, NOT_LIVE);
}

/* The body has `question` and `text`. The session refuses it unless that question is still open. */
static void post_answer(struct http_request *request)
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
        call(request, "send", params, respond_with_reply);
    }
}

/* The body has `on`. It holds only for the session's present command. */
static void switch_typing(struct http_request *request)
{
    int pid = command_pid(request);
    if (!pid) {
        http_refuse(request, MHD_HTTP_CONFLICT, NOT_LIVE);
        return;
    }
    for (size_t i = 0; i < MAX_TYPING_SESSIONS; i++)
        typing_pids[i] = typing_pids[i] == pid ? 0 : typing_pids[i];
    if (json_flag(request->body, "on"))
        typing_pids[typing_switches++ % MAX_TYPING_SESSIONS] = pid;
    respond_with_reply(request);
}

/* The body has `text`, `paste` or `key`. The log gets that there was input, but never what. */
static void send_input(struct http_request *request)
{
    const char *key = json_text(request->body, "key");
    const char *pasted = json_text(request->body, "paste");
    bool is_on = false;
    for (size_t i = 0; i < MAX_TYPING_SESSIONS; i++)
        is_on |= typing_pids[i] && typing_pids[i] == command_pid(request);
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
    call(request, key ? "keys" : pasted ? "paste" : "send", params, respond_with_reply);
}

static const struct route {
    const char *method, *name;
    void (*handle)(struct http_request *request);
    bool needs_info; /* so `handle` comes after the session's reply to `info` */
} routes[] = {
    {"GET", "", get_page, false},
    {"GET", "ask", get_query, false},
    {"GET", "run", get_report, false},
    {"GET", "picture", get_picture, false},
    {"GET", "clip", get_clip, false},
    {"GET", "sessions", get_sessions, false},
    {"GET", "live", follow_session, true},
    {"POST", "answer", post_answer, false},
    {"POST", "typing", switch_typing, true},
    {"POST", "input", send_input, true},
};

void route_request(struct http_request *request)
{
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        const char *rest = text_after(request->path, route->name);
        if (!rest || (*rest && *rest != '/') || strcmp(request->method, route->method) != 0)
            continue;
        request->subject = rest + (*rest == '/');
        if (route->needs_info)
            call(request, "info", session_params(request), route->handle);
        else
            route->handle(request);
        return;
    }
    http_refuse(request, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
}
