#include "export/web/runs.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "export/web/tool.h"
#include "formats/base/text.h"
#include "replay/query/runs.h"
#include "replay/redact/redactor.h"

enum { MAX_RUNS = 5000, MAX_HIT_BYTES = 200000, LARGEST_ANSWER = 200000000 };

#define POLL_INTERVAL (100 * MILLISECOND)

/* A link could lead out of the store. */
static bool is_served(const struct run *run)
{
    struct stat status;
    return lstat(run->path, &status) == 0 && S_ISREG(status.st_mode);
}

static void add_run(cJSON *list, const struct run *run, struct redactor *redactor)
{
    struct run_summary summary = query_run(run);
    cJSON *item = json_push_object(list);
    json_add_text(item, "command", summary.command);
    redactor_mask_json(redactor, item);
    json_add_text(item, "name", run->name);
    json_add_text(item, "run", run->label);
    json_add_text(item, "startedAt", run->started.text);
    json_add_seconds(item, "duration", summary.duration);
    json_add_count(item, "exitCode", summary.exit_code);
    cJSON_AddBoolToObject(item, "live", summary.live);
    free(summary.command);
}

enum MHD_Result runs_list(const struct http_request *http_request)
{
    struct redactor *redactor = redactor_new_built_in();
    struct runs runs;
    cJSON *list = cJSON_CreateArray();
    store_list(&runs);
    for (size_t i = runs.count; i-- > 0 && runs.count - i <= MAX_RUNS;)
        if (is_served(&runs.items[i]))
            add_run(list, &runs.items[i], redactor);
    runs_free(&runs);
    redactor_free(redactor);
    return http_request_answer_json(http_request, list);
}

struct errand_for_tool {
    struct words argv;
    const char *type;
    size_t max_bytes;
    bool takes_part; /* of an output that is longer, and status 1 */
};

static enum MHD_Result answer_with_tool(const struct http_request *http_request,
                                        struct errand_for_tool *errand)
{
    struct tool tool;
    struct buf output = {0};
    struct error err;
    bool ok = tool_start(&tool, http_request->self, &errand->argv, &err);
    bool goes_on = ok;
    while (goes_on && output.length <= errand->max_bytes && !*http_request->is_closing)
        goes_on = tool_read(&tool, POLL_INTERVAL, &output);
    if (goes_on)
        ok = errand->takes_part || fail(&err, "That would be too large; choose a shorter range.\n");
    else
        ok = ok && tool_finish(&tool, errand->takes_part ? STATUS_NO_MATCH : STATUS_DONE, &err);
    tool_free(&tool);
    words_free(&errand->argv);
    if (ok)
        return http_request_answer(http_request, MHD_HTTP_OK, errand->type,
                                   MHD_create_response_from_buffer(
                                       output.length, buf_string(&output), MHD_RESPMEM_MUST_FREE));
    buf_free(&output);
    return http_request_refuse(http_request, MHD_HTTP_BAD_REQUEST, err.message);
}

static void add_words(struct words *argv, const char *const *words)
{
    for (; *words; words++)
        words_add(argv, *words);
}

enum MHD_Result runs_search(const struct http_request *http_request)
{
    struct buf option = {0};
    buf_add_string(&option, "--grep=");
    for (const char *at = http_request_parameter(http_request, "q"); at && *at; at++)
        buf_printf(&option, is_among(*at, "\\^$.*+?()[]{}|") ? "\\%c" : "%c", *at);
    struct errand_for_tool errand = {.type = "application/x-ndjson", MAX_HIT_BYTES, true};
    add_words(&errand.argv, (const char *[]){"reel-replay", buf_string(&option), "-i",
                                             "--redact-secrets", "--format=json", "--", NULL});
    size_t fixed = errand.argv.count;
    struct runs runs;
    store_list(&runs);
    for (size_t i = runs.count; i-- > 0 && runs.count - i <= MAX_RUNS;)
        if (is_served(&runs.items[i]))
            words_add(&errand.argv, runs.items[i].path);
    enum MHD_Result result =
        errand.argv.count > fixed
            ? answer_with_tool(http_request, &errand)
            : http_request_refuse(http_request, MHD_HTTP_NOT_FOUND, "The store has no runs.\n");
    words_free(&errand.argv);
    runs_free(&runs);
    buf_free(&option);
    return result;
}

/* Each of the parameters becomes the option of that name, in one word with its value. */
static enum MHD_Result answer_about_run(const struct http_request *http_request, const char *type,
                                        const char *const *command, const char *const parameters[2])
{
    struct runs runs;
    store_list(&runs);
    size_t found = 0;
    while (found < runs.count && (strcmp(runs.items[found].label, http_request->subject) != 0 ||
                                  !is_served(&runs.items[found])))
        found++;
    if (found == runs.count) {
        runs_free(&runs);
        return http_request_refuse(http_request, MHD_HTTP_NOT_FOUND,
                                   "That run is not in the store. It may have been pruned.\n");
    }
    struct errand_for_tool errand = {.type = type, LARGEST_ANSWER, false};
    char *options[2] = {0};
    add_words(&errand.argv, command);
    for (size_t i = 0; i < COUNT_OF(options) && parameters[i]; i++)
        if (http_request_parameter(http_request, parameters[i]))
            words_add(&errand.argv, options[i] = format_string(
                                        "--%s=%s", parameters[i],
                                        http_request_parameter(http_request, parameters[i])));
    add_words(&errand.argv,
              (const char *[]){"--quiet", "--output=-", "--", runs.items[found].path, NULL});
    enum MHD_Result result = answer_with_tool(http_request, &errand);
    free(options[0]);
    free(options[1]);
    runs_free(&runs);
    return result;
}

enum MHD_Result runs_page(const struct http_request *http_request)
{
    return answer_about_run(http_request, "text/html; charset=utf-8",
                            (const char *[]){"reel-export", "--format=html", NULL},
                            (const char *[]){"from", "to"});
}

enum MHD_Result runs_picture(const struct http_request *http_request)
{
    return answer_about_run(http_request, "image/png",
                            (const char *[]){"reel-snap", "--format=png", NULL},
                            (const char *[]){"at", NULL});
}

enum MHD_Result runs_clip(const struct http_request *http_request)
{
    return answer_about_run(http_request, "image/gif",
                            (const char *[]){"reel-export", "--format=gif", NULL},
                            (const char *[]){"from", "to"});
}
