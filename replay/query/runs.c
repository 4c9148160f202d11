#include "replay/query/runs.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "formats/source/log_reader.h"
#include "replay/query/handlers.h"

/* For a run without an exit in its log. */
static micros measure_cast(const char *path)
{
    struct recording recording;
    struct player player = {0};
    struct error ignored;
    bool ok = recording_open(&recording, path, &(struct recording_options){0}, false, &ignored);
    if (ok)
        player_open(&player, &recording, PLAYER_SKIMMING);
    micros duration = ok && player_seek(&player, MOMENT_END, &ignored) ? player.time : -1;
    player_close(&player);
    recording_close(&recording);
    return duration;
}

cJSON *run_to_json(const struct run *run, struct redactor *redactor)
{
    struct run_facts facts;
    struct stat status;
    run_facts_read(&facts, run->path, NULL);
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "name", run->name);
    json_add_text(object, "path", run->path);
    json_add_text(object, "startedAt", run->started.text);
    json_add_seconds(object, "duration",
                     facts.exit ? eventlog_time(facts.exit) : measure_cast(run->path));
    cJSON_AddBoolToObject(object, "live", file_is_live(run->path));
    json_add_count(object, "exitCode", json_integer(facts.exit, "exitCode", -1));
    json_add_count(object, "bytes", stat(run->path, &status) == 0 ? status.st_size : 0);
    json_add_text(object, "run", run->label);
    json_add_text(object, "command", json_text(facts.start, "command"));
    if (redactor && json_text(object, "command"))
        redactor_mask_item(redactor, "", json_get(object, "command"));
    run_facts_free(&facts);
    return object;
}

static void write_in_words(const cJSON *run, int name_width, struct buf *out)
{
    micros duration = json_seconds(run, "duration");
    int code = json_integer(run, "exitCode", -1);
    struct label ending =
        json_flag(run, "live") ? (struct label){"live"} : (struct label){"no exit"};
    if (code >= 0 && !json_flag(run, "live"))
        snprintf(ending.text, sizeof ending.text, "exit %d", code);
    buf_printf(out, "%-*s  %s  %*s  %-8s  %7s  ", name_width, json_text(run, "name"),
               json_text(run, "startedAt"), TIME_COLUMN,
               cJSON_IsNull(json_get(run, "duration"))
                   ? "-"
                   : format_time(duration - duration % MILLISECOND).text,
               ending.text, format_bytes((int64_t)json_number(run, "bytes", 0)).text);
    text_add_printable(out, json_text(run, "command") ? json_text(run, "command") : "");
    buf_add_char(out, '\n');
}

bool query_runs(const struct query_request *request, const struct runs *runs, struct error *err)
{
    const struct redact_options *redact = &request->input.redact;
    struct redactor *redactor = NULL;
    if (redact_is_wanted(redact) && !(redactor = redactor_new(redact, err)))
        return false;
    size_t name_width = 0;
    for (size_t i = 0; i < runs->count; i++)
        name_width = MAX(name_width, strlen(runs->items[i].name));
    struct buf line = {0};
    for (size_t i = 0; i < runs->count; i++) {
        cJSON *run = run_to_json(&runs->items[i], redactor);
        if (request->format == VIEW_JSON)
            json_write_line(&line, run);
        else
            write_in_words(run, (int)name_width, &line);
        buf_flush(&line, request->out);
        cJSON_Delete(run);
    }
    buf_free(&line);
    redactor_free(redactor);
    return true;
}
