/* The post-mortem: gathered as the JSON object, from which the report is then worded. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "formats/store/store.h"
#include "replay/view/views.h"

enum { MAX_STALLS = 5, LAST_LINES = 10 };
#define SHORTEST_STALL SECOND

struct stall {
    micros time, duration;
    char *line;
};

struct survey {
    struct player player;
    struct line line;
    micros last_output;
    struct stall stalls[MAX_STALLS + 1]; /* longest first */
    int stall_count;
    cJSON *markers;
    int exit_code; /* from a v3 event, else -1 */
};

/* Where the program is at work: the cursor's line, or the nearest with text above it. */
static const char *line_at_work(struct survey *survey)
{
    const struct screen *screen = term_screen(survey->player.term);
    int y = screen->cursor.y;
    while (y > 0 && row_text_end(screen->grid->screen[y]) == 0)
        y--;
    line_read(&survey->line, screen->grid, y);
    return survey->line.text.data;
}

static void note_silence_until(struct survey *survey, micros time)
{
    struct stall stall = {survey->last_output, time - survey->last_output, NULL};
    survey->last_output = time;
    int at = survey->stall_count;
    while (at > 0 && survey->stalls[at - 1].duration < stall.duration)
        at--;
    if (stall.duration < SHORTEST_STALL || at == MAX_STALLS)
        return;
    stall.line = mem_string(line_at_work(survey));
    memmove(survey->stalls + at + 1, survey->stalls + at,
            (survey->stall_count - at) * sizeof stall);
    survey->stalls[at] = stall;
    if (survey->stall_count == MAX_STALLS)
        free(survey->stalls[MAX_STALLS].line);
    else
        survey->stall_count++;
}

static bool run_survey(struct survey *survey, struct error *err)
{
    const struct cast_event *event = &survey->player.event;
    enum cast_step step;
    while ((step = player_peek(&survey->player, MOMENT_END, err)) == CAST_GOT_EVENT) {
        if (event->code == CAST_OUTPUT && event->length > 0)
            note_silence_until(survey, event->time);
        if (event->code == CAST_EXIT)
            survey->exit_code = event->exit_code;
        if (event->code == CAST_MARKER) {
            cJSON *marker = json_push_object(survey->markers);
            char *label = player_event_text(&survey->player);
            json_add_seconds(marker, "time", event->time);
            json_add_text(marker, "label", label);
            free(label);
        }
        player_play(&survey->player, MOMENT_END);
    }
    return step != CAST_FAILED;
}

static void add_last_lines(struct survey *survey, cJSON *lines)
{
    const struct grid *grid = term_screen(survey->player.term)->grid;
    int count = 0;
    for (int y = grid->rows - 1; y >= -grid->history_count && count < LAST_LINES;) {
        line_read(&survey->line, grid, y);
        y = survey->line.first_row - 1;
        if (survey->line.text.length == 0)
            continue;
        cJSON_InsertItemInArray(lines, 0, cJSON_CreateString(survey->line.text.data));
        count++;
    }
}

static void add_ending(cJSON *info, const struct survey *survey, const struct run_story *story)
{
    const char *path = survey->player.recording->path;
    int64_t exit_code = json_integer(story->exit, "exitCode", survey->exit_code);
    json_add_count(info, "exitCode", exit_code);
    json_add_text(info, "signal", json_text(story->exit, "signal"));
    if (story->exit || exit_code >= 0 || story->has_log)
        cJSON_AddBoolToObject(info, "complete", story->exit || exit_code >= 0);
    else
        cJSON_AddNullToObject(info, "complete");
    cJSON_AddBoolToObject(info, "live", path && file_is_live(path));
    json_add_text(info, "endedBy", json_text(story->kill, "reason"));
}

static cJSON *summarise(struct survey *survey, struct run_story *story)
{
    const struct recording *recording = survey->player.recording;
    const struct cast_header *header = &recording->header;
    micros duration = GREATER(survey->player.time, eventlog_time(story->exit));
    note_silence_until(survey, duration);
    redactor_mask_json(recording->redactor, story->start);
    const char *started = json_text(story->start, "ts");
    const char *command = json_text(story->start, "command");
    struct label date = format_date(header->date);

    cJSON *info = cJSON_CreateObject();
    json_add_count(info, "version", header->version ? header->version : -1);
    json_add_count(info, "cols", header->size.cols);
    json_add_count(info, "rows", header->size.rows);
    json_add_seconds(info, "duration", duration);
    json_add_text(info, "title", header->title);
    json_add_text(info, "command", header->command ? header->command : command);
    json_add_text(info, "startedAt", started || !header->date ? started : date.text);
    add_ending(info, survey, story);
    cJSON_AddItemReferenceToObject(info, "markers", survey->markers);
    cJSON *stalls = cJSON_AddArrayToObject(info, "stalls");
    for (int i = 0; i < survey->stall_count; i++) {
        cJSON *stall = json_push_object(stalls);
        json_add_seconds(stall, "time", survey->stalls[i].time);
        json_add_seconds(stall, "duration", survey->stalls[i].duration);
        json_add_text(stall, "line", survey->stalls[i].line);
    }
    add_last_lines(survey, cJSON_AddArrayToObject(info, "lastLines"));
    return info;
}

static void write_field(struct buf *out, const char *name, const char *value)
{
    if (!value)
        return;
    buf_printf(out, "%-10s", name);
    text_add_printable(out, value);
    buf_add_char(out, '\n');
}

static void write_ending(struct buf *out, const cJSON *info)
{
    struct buf words = {0};
    int code = json_integer(info, "exitCode", -1);
    if (json_text(info, "signal"))
        buf_printf(&words, "killed by %s (status %d)", json_text(info, "signal"), code);
    else if (code >= 0)
        buf_printf(&words, "exited with status %d", code);
    else if (json_flag(info, "live"))
        buf_add_string(&words, "still running");
    else if (cJSON_IsFalse(json_get(info, "complete")))
        buf_add_string(&words, "never ended: the recorder or the machine stopped first");
    else
        buf_add_string(&words, "unknown: no exit was recorded");
    if (json_text(info, "endedBy"))
        buf_printf(&words, ", stopped by ttyreel (%s)", json_text(info, "endedBy"));
    write_field(out, "Outcome:", buf_string(&words));
    buf_free(&words);
}

static struct label time_of(const cJSON *object, const char *key)
{
    return format_time(micros_from_seconds(json_number(object, key, 0)));
}

static void write_list(struct buf *out, const char *heading, const cJSON *items)
{
    if (cJSON_GetArraySize(items) > 0)
        buf_printf(out, "\n%s:\n", heading);
    const cJSON *item;
    cJSON_ArrayForEach (item, items) {
        const char *text = cJSON_GetStringValue(item);
        if (!text) {
            buf_printf(out, "%*s", TIME_COLUMN, time_of(item, "time").text);
            text = json_text(item, json_get(item, "label") ? "label" : "line");
        }
        if (json_get(item, "duration"))
            buf_printf(out, "  for %-*s", TIME_COLUMN, time_of(item, "duration").text);
        buf_add_string(out, "  ");
        text_add_printable(out, text);
        buf_add_char(out, '\n');
    }
}

static void write_report(struct buf *out, const cJSON *info, const char *name)
{
    write_field(out, "File:", name);
    write_field(out, "Title:", json_text(info, "title"));
    write_field(out, "Command:", json_text(info, "command"));
    write_field(out, "Started:", json_text(info, "startedAt"));
    write_field(out, "Duration:", time_of(info, "duration").text);
    buf_printf(out, "Screen:   %dx%d\n", json_integer(info, "cols", 0),
               json_integer(info, "rows", 0));
    write_ending(out, info);
    write_list(out, "Markers", json_get(info, "markers"));
    write_list(out, "Longest silences", json_get(info, "stalls"));
    write_list(out, "Last lines", json_get(info, "lastLines"));
}

bool view_info(const struct view_request *request, struct error *err)
{
    struct survey survey = {.markers = cJSON_CreateArray(), .exit_code = -1};
    bool ok = player_open(&survey.player, request->recording, err) && run_survey(&survey, err);
    if (ok) {
        struct run_story story;
        struct buf out = {0};
        run_story_read(&story, request->recording->path);
        cJSON *info = summarise(&survey, &story);
        if (request->format == VIEW_JSON)
            json_write_line(&out, info);
        else
            write_report(&out, info, request->recording->source.name);
        buf_flush(&out, stdout);
        buf_free(&out);
        cJSON_Delete(info);
        run_story_free(&story);
    }
    for (int i = 0; i < survey.stall_count; i++)
        free(survey.stalls[i].line);
    cJSON_Delete(survey.markers);
    line_free(&survey.line);
    player_close(&survey.player);
    return ok;
}
