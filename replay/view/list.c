/* Runs of the store, oldest first. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/query/runs.h"
#include "replay/view/views.h"

static void print_run(const struct run *run, enum view_format format, int name_width,
                      struct redactor *redactor)
{
    struct run_summary summary = query_run(run);
    micros duration = summary.duration;
    if (format == VIEW_JSON) {
        cJSON *object = cJSON_CreateObject();
        json_add_text(object, "name", run->name);
        json_add_text(object, "path", run->path);
        json_add_text(object, "startedAt", run->started.text);
        json_add_seconds(object, "duration", duration);
        cJSON_AddBoolToObject(object, "live", summary.live);
        json_add_count(object, "exitCode", summary.exit_code);
        json_add_count(object, "bytes", summary.bytes);
        json_add_text(object, "run", run->label);
        json_print_line(object);
    } else {
        struct buf command = {0};
        char ending[24];
        snprintf(ending, sizeof ending, "exit %d", summary.exit_code);
        struct buf masked = {0};
        buf_add_string(&masked, summary.command ? summary.command : "");
        if (redactor)
            redactor_mask_text(redactor, "", &masked);
        text_add_printable(&command, buf_string(&masked));
        buf_free(&masked);
        printf("%-*s  %s  %*s  %-8s  %7s  %s\n", name_width, run->name, run->started.text,
               TIME_COLUMN,
               duration < 0 ? "-" : format_time(duration - duration % MILLISECOND).text,
               summary.live            ? "live"
               : summary.exit_code < 0 ? "no exit"
                                       : ending,
               format_bytes(summary.bytes).text, buf_string(&command));
        buf_free(&command);
    }
    free(summary.command);
}

bool view_list(const struct runs *runs, enum view_format format,
               const struct redact_options *redact, struct error *err)
{
    struct redactor *redactor = NULL;
    if (redact_is_wanted(redact) && !(redactor = redactor_new(redact, err)))
        return false;
    size_t name_width = 0;
    for (size_t i = 0; i < runs->count; i++)
        name_width = MAX(name_width, strlen(runs->items[i].name));
    for (size_t i = 0; i < runs->count; i++)
        print_run(&runs->items[i], format, (int)name_width, redactor);
    redactor_free(redactor);
    return true;
}
