#include "export/web/routes.h"

#include <stdlib.h>

#include "export/html/page.h"
#include "export/web/session_routes.h"
#include "formats/base/text.h"
#include "formats/os/linked_file.h"

enum { MAX_SEARCH_BYTES = 200000, LARGEST_DOWNLOAD = 200000000 };

#define NOT_STORED "That run is not in the store. It may have been pruned.\n"
#define HTML "text/html; charset=utf-8"

extern const char store_css[], live_js[], runs_js[], store_js[];
LINK_FILE(store_css, "export/web/store.css");
LINK_FILE(live_js, "export/web/live.js");
LINK_FILE(runs_js, "export/web/runs.js");
LINK_FILE(store_js, "export/web/store.js");

static void write_page(struct buf *page)
{
    struct buf css = {0};
    struct buf script = {0};
    page_add_css(&css);
    page_add_code(&css, (const char *[]){store_css, NULL});
    page_add_scripts(&script, true);
    page_add_code(&script, (const char *[]){live_js, runs_js, store_js, NULL});
    buf_add_string(&script, "openStore(document.currentScript.parentElement);\n");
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

static bool add_query_parameter(struct http_request *request, cJSON *params,
                                const struct field *field)
{
    const char *text = field->name ? http_parameter(request, field->key) : NULL;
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
    http_call(request, op->name, params, http_respond_with_reply);
    bool lists_hits =
        json_get(request->call.request, "pattern") && !json_flag(request->call.request, "count");
    request->call.max_output = lists_hits ? MAX_SEARCH_BYTES : 0;
}

static void respond_with_file(struct http_request *request)
{
    const cJSON *asked = request->call.request;
    const char *type = json_is(asked, "clipFormat", "html")  ? HTML
                       : json_is(asked, "clipFormat", "gif") ? "image/gif"
                                                             : "image/png";
    if (!json_flag(request->call.reply, "ok"))
        http_respond_with_reply(request);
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
        json_add_text(params, positions[i], http_parameter(request, positions[i]));
    json_add_text(params, "clipFormat", clip_format);
    json_add_text(params, "output", "-");
    http_call(request, clip_format ? "export" : "snap", params, respond_with_file);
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

static const struct route {
    const char *method, *name;
    void (*handle)(struct http_request *request);
    bool needs_info; /* so `handle` comes after the session's reply to `info` */
} routes[] = {
    {"GET", "", get_page, false},           {"GET", "ask", get_query, false},
    {"GET", "run", get_report, false},      {"GET", "picture", get_picture, false},
    {"GET", "clip", get_clip, false},       {"GET", "sessions", get_sessions, false},
    {"GET", "live", get_live_state, true},  {"GET", "feed", get_feed, true},
    {"POST", "answer", post_answer, false}, {"POST", "typing", switch_typing, true},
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
            ask_session(request, route->handle);
        else
            route->handle(request);
        return;
    }
    http_refuse(request, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
}
