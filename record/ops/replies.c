#include "record/ops/replies.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/view/screen_view.h"

static void add_liveness(cJSON *reply, const struct standing *standing)
{
    cJSON_AddBoolToObject(reply, "alive", standing->alive);
    json_add_count(reply, "exitCode", standing->exit_code);
}

static void add_troubles(cJSON *reply, const struct standing *standing)
{
    if (standing->stopped)
        cJSON_AddTrueToObject(reply, "stopped");
    if (standing->cast_error)
        json_add_text(reply, "castError", standing->cast_error);
}

void reply_add_info(cJSON *reply, const struct standing *standing)
{
    char *path = standing->path ? realpath(standing->path, NULL) : NULL;
    json_add_text(reply, "name", standing->name);
    json_add_text(reply, "command", standing->command);
    json_add_count(reply, "pid", standing->pid);
    add_liveness(reply, standing);
    json_add_text(reply, "signal", standing->signal);
    json_add_count(reply, "cols", standing->size.cols);
    json_add_count(reply, "rows", standing->size.rows);
    json_add_text(reply, "startedAt", standing->date ? format_date(standing->date).text : NULL);
    json_add_seconds(reply, "duration", standing->time);
    cJSON_AddBoolToObject(reply, "paused", standing->paused);
    json_add_text(reply, "path", path);
    json_add_text(reply, "socket", standing->socket);
    add_troubles(reply, standing);
    free(path);
}

void reply_add_screen(cJSON *reply, const cJSON *request, const struct standing *standing,
                      const struct screen *screen)
{
    const char *format = json_text(request, "format");
    struct screen_view view = {.time = standing->time,
                               .scrollback = json_flag(request, "scrollback")};
    add_liveness(reply, standing);
    add_troubles(reply, standing);
    screen_view_add_json(&view, screen, reply);
    if (!format)
        return;
    struct buf text = {0};
    view.format = text_choice(VIEW_FORMATS, format);
    screen_view_write(&view, screen, &text);
    json_add_text(reply, "text", buf_string(&text));
    buf_free(&text);
}

void reply_add_wait(cJSON *reply, const struct wait *wait)
{
    json_add_text(reply, "reason", wait_reason_name(wait->reason));
    json_add_count(reply, "waitedMs", wait->waited / MILLISECOND);
}

const char *reply_run_trouble(const cJSON *reply)
{
    if (json_flag(reply, "timedOut"))
        return json_flag(reply, "sent")
                   ? "timed out; the command goes on, and the key ctrl-c stops it"
                   : "timed out before the shell came to a prompt; nothing was sent";
    if (json_flag(reply, "truncated"))
        return "the output is cut at 64 MB; reel-replay --command last has all of it";
    return cJSON_IsNull(json_get(reply, "status")) ? "the shell did not tell the status" : NULL;
}

static void add_words(struct words *words, const cJSON *array)
{
    const cJSON *word;
    cJSON_ArrayForEach (word, array)
        words_add(words, word->valuestring);
}

struct redact_options request_redaction(const cJSON *request)
{
    struct redact_options options = {.secrets = json_flag(request, "redactSecrets")};
    add_words(&options.patterns, json_get(request, "redact"));
    add_words(&options.spared, json_get(request, "noRedact"));
    return options;
}
