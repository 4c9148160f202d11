#include "record/ops/replies.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "record/prompt/question.h"
#include "replay/query/screen_view.h"

static void add_liveness(cJSON *reply, const struct session_status *status)
{
    cJSON_AddBoolToObject(reply, "alive", status->alive);
    json_add_count(reply, "exitCode", status->exit_code);
}

static void add_troubles(cJSON *reply, const struct session_status *status)
{
    if (status->stopped)
        cJSON_AddTrueToObject(reply, "stopped");
    if (status->cast_error)
        json_add_text(reply, "castError", status->cast_error);
}

void reply_add_info(cJSON *reply, const struct session_status *status)
{
    char *path = status->path ? realpath(status->path, NULL) : NULL;
    json_add_text(reply, "name", status->name);
    json_add_text(reply, "command", status->command);
    json_add_count(reply, "pid", status->pid);
    add_liveness(reply, status);
    json_add_text(reply, "signal", status->signal);
    json_add_count(reply, "cols", status->size.cols);
    json_add_count(reply, "rows", status->size.rows);
    json_add_text(reply, "startedAt", status->date ? format_date(status->date).text : NULL);
    json_add_seconds(reply, "duration", status->time);
    cJSON_AddBoolToObject(reply, "paused", status->paused);
    json_add_text(reply, "path", path);
    json_add_text(reply, "socket", status->socket);
    json_add_text(reply, "cwd", status->folder);
    cJSON_AddBoolToObject(reply, "auto", status->has_autopilot);
    add_troubles(reply, status);
    free(path);
}

void reply_add_screen(cJSON *reply, const cJSON *request, const struct session_status *status,
                      const struct screen *screen)
{
    const char *format = json_text(request, "format");
    struct screen_view view = {.time = status->time,
                               .scrollback = json_flag(request, "scrollback")};
    add_liveness(reply, status);
    add_troubles(reply, status);
    screen_view_add_json(&view, screen, reply);
    if (!format || strcmp(format, "tree") == 0)
        return;
    struct buf text = {0};
    view.format = text_choice(VIEW_FORMATS, format);
    screen_view_write(&view, screen, &text);
    json_add_text(reply, "text", buf_string(&text));
    buf_free(&text);
}

void reply_add_tree(cJSON *reply, const struct tree *tree, struct redactor *redactor)
{
    struct tree shown;
    struct buf text = {0};
    tree_copy_masked(&shown, tree, redactor);
    tree_write_outline(&shown, &text);
    json_add_text(reply, "text", buf_string(&text));
    json_add_copy(reply, "widgets", shown.widgets);
    buf_free(&text);
    tree_free(&shown);
}

void reply_add_wait(cJSON *reply, const struct screen_wait *wait)
{
    json_add_text(reply, "reason", wait_reason_name(wait->reason));
    json_add_count(reply, "waitedMs", wait->waited / MILLISECOND);
}

/* Where a byte of a line is in the masked line, which has a star for each cell. */
static size_t masked_offset(const struct buf *line, const struct buf *masked, size_t offset)
{
    size_t place = 0;
    for (size_t at = 0, used; at < MIN(offset, line->length) && place < masked->length;
         at += used) {
        uint32_t code;
        used = text_decode(line->data + at, line->length - at, &code);
        bool is_kept = place + used <= masked->length &&
                       memcmp(line->data + at, masked->data + place, used) == 0;
        place += is_kept ? used : (size_t)code_width(code);
    }
    return MIN(place, masked->length);
}

static cJSON *text_of_span(const struct buf *line, const struct buf *masked, struct span span)
{
    if (span.start == SIZE_MAX)
        return cJSON_CreateNull();
    size_t start = masked_offset(line, masked, span.start);
    size_t end = MAX(start, masked_offset(line, masked, span.end));
    char *text = mem_string_part(end > start ? masked->data + start : "", end - start);
    cJSON *item = cJSON_CreateString(text);
    free(text);
    return item;
}

void reply_add_outcome(cJSON *reply, const struct screen_wait *wait, struct buf *masked_line)
{
    const struct wait_patterns *patterns = &wait->patterns;
    reply_add_wait(reply, wait);
    cJSON_AddBoolToObject(reply, "met", wait->satisfied);
    if (!patterns->matched) {
        cJSON_AddNullToObject(reply, "matched");
        return;
    }
    cJSON *matched = cJSON_AddObjectToObject(reply, "matched");
    json_add_text(matched, "pattern", patterns->matched->source);
    cJSON_AddItemToObject(matched, "text",
                          text_of_span(&patterns->line, masked_line, patterns->spans[0]));
    cJSON *captures = cJSON_AddArrayToObject(matched, "captures");
    for (size_t i = 1; i < patterns->span_count; i++)
        cJSON_AddItemToArray(captures,
                             text_of_span(&patterns->line, masked_line, patterns->spans[i]));
    json_add_text(matched, "line", buf_string(masked_line));
}

bool reply_has_succeeded(const cJSON *reply)
{
    return json_flag(reply, "ok") && !cJSON_IsFalse(json_get(reply, "met")) &&
           !json_flag(reply, "timedOut") && !json_get(reply, "waiting");
}

void reply_write_output(const cJSON *reply, struct buf *out)
{
    const cJSON *line;
    buf_add_string(out, json_text(reply, "output"));
    if (!json_get(reply, "waiting") || !json_flag(reply, "alternate"))
        return;
    cJSON_ArrayForEach (line, json_get(reply, "lines"))
        buf_printf(out, "%s\n", line->valuestring);
    text_trim_end(out, "\n");
    buf_add_char(out, '\n');
}

const char *reply_advice_for_question(const cJSON *reply)
{
    static const char *const advice[] = {
        [CLASS_TEXT] = "the command waits for input; answer with send",
        [CLASS_PASSWORD] =
            "the command asks for a password; ask a person to attach, or send it as a secret",
        [CLASS_YES_NO] = "the command asks a question; answer with send",
        [CLASS_ENTER] = "the command waits for the key enter",
        [CLASS_MENU] = "the command shows a menu; choose with keys",
        [CLASS_PAGER] = "the command shows a pager; the key space goes on, and q quits",
        [CLASS_SCREEN] = "a full-screen program is open; drive it with keys",
        [CLASS_SHELL] = "another shell is ready; run goes to it now",
        [CLASS_REPL] = "the program is at its prompt; go on with send",
    };
    const char *class = json_text(json_get(reply, "waiting"), "class");
    int choice = class ? text_choice(QUESTION_CLASSES, class) : -1;
    return choice < 0 ? NULL : advice[choice];
}

struct redact_options request_redaction(const cJSON *request)
{
    struct redact_options options = {0};
    fields_read_json(redact_fields, &options, request, &(struct error){0});
    return options;
}
