#include "replay/query/report.h"

#include <stdlib.h>

#include "formats/source/log_reader.h"
#include "formats/store/store.h"
#include "replay/query/app_logs.h"
#include "replay/query/commands.h"
#include "replay/query/questions.h"

enum { LAST_LINES = 10, MOST_FAILED = 10, MOST_SLOW = 5 };

struct survey {
    struct excerpt *excerpt;
    struct player player;
    struct story *story;
    struct line line;
    struct silences silences;
    char *lines[MAX_SILENCES]; /* shown during each; NULL until it is known */
    cJSON *markers;
    int exit_code; /* from a v3 event, else -1 */
};

/* Where the program is at work: the cursor's line, or the nearest with text above it. */
static char *line_at_work(struct survey *survey)
{
    const struct screen *screen = term_screen(survey->player.term);
    int y = screen->cursor.y;
    while (y > 0 && row_text_end(screen->grid->screen[y]) == 0)
        y--;
    line_read(&survey->line, screen->grid, y);
    return mem_string(survey->line.text.data);
}

/* A pipe cannot be read again, so where it is safe the line is taken at once. */
static void note_silence(struct survey *survey, struct silence silence, bool is_on_screen)
{
    int place = silences_add(&survey->silences, silence);
    if (place < 0)
        return;
    free(survey->lines[MAX_SILENCES - 1]);
    memmove(survey->lines + place + 1, survey->lines + place,
            (MAX_SILENCES - 1 - place) * sizeof *survey->lines);
    survey->lines[place] = is_on_screen && !survey->excerpt->redactor ? line_at_work(survey) : NULL;
}

static void note_silence_until(struct survey *survey, micros time)
{
    micros since = survey->player.at.last_output;
    note_silence(survey, (struct silence){since, time - since, player_moment(&survey->player).step},
                 true);
}

static void note_event(struct survey *survey, const struct cast_event *event)
{
    if (event->code == CAST_EXIT)
        survey->exit_code = event->exit_code;
    if (event->code != CAST_MARKER)
        return;
    cJSON *marker = json_push_object(survey->markers);
    json_add_seconds(marker, "time", event->time);
    json_add_masked(marker, "label", event->data, &survey->excerpt->recording);
}

static bool take_outline(void *user, const struct stretch *stretch)
{
    const struct outline *outline = &stretch->outline;
    const struct survey *survey = user;
    if (outline->omits_notes || !story_skip(survey->story, stretch))
        return false;
    struct cast_event note;
    for (size_t at = 0; outline_next(&outline->notes, &at, &note);)
        note_event(user, &note);
    for (size_t i = 0; i < outline->silences.count; i++)
        note_silence(user, outline->silences.items[i], false);
    return true;
}

static bool run_survey(struct survey *survey, struct error *err)
{
    struct player *player = &survey->player;
    while (player_leap(player, take_outline, survey, err)) {
        enum cast_step step = player_peek(player, MOMENT_END, err);
        if (step != CAST_GOT_EVENT)
            return step == CAST_AT_END;
        if (player->event.code == CAST_OUTPUT && player->event.length > 0)
            note_silence_until(survey, player->event.time);
        note_event(survey, &player->event);
        story_play(survey->story);
    }
    return false;
}

static bool go_masked(struct survey *survey, struct moment moment, struct error *err)
{
    player_close(&survey->player);
    if (!excerpt_cover(survey->excerpt, moment, err))
        return false;
    player_open(&survey->player, &survey->excerpt->recording, PLAYER_MASKED);
    return player_seek(&survey->player, moment, err);
}

static bool add_last_lines(struct survey *survey, cJSON *lines, struct error *err)
{
    if (survey->excerpt->redactor && !go_masked(survey, MOMENT_END, err))
        return false;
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
    return true;
}

static bool add_stalls(struct survey *survey, cJSON *stalls, struct error *err)
{
    for (size_t i = 0; i < survey->silences.count; i++) {
        struct silence silence = survey->silences.items[i];
        if (!survey->lines[i] &&
            !go_masked(survey, (struct moment){silence.time + silence.duration, silence.step}, err))
            return false;
        if (!survey->lines[i])
            survey->lines[i] = line_at_work(survey);
        cJSON *stall = json_push_object(stalls);
        json_add_seconds(stall, "time", silence.time);
        json_add_seconds(stall, "duration", silence.duration);
        json_add_text(stall, "line", survey->lines[i]);
    }
    return true;
}

static void add_ending(cJSON *info, const struct survey *survey, const struct run_facts *facts)
{
    const char *path = survey->excerpt->recording.source.path;
    const char *cast_error = facts->cast_error ? json_text(facts->cast_error, "castError")
                                               : survey->excerpt->recording.header.cast_error;
    int64_t exit_code = json_integer(facts->exit, "exitCode", survey->exit_code);
    json_add_count(info, "exitCode", exit_code);
    json_add_text(info, "signal", json_text(facts->exit, "signal"));
    if (facts->exit || exit_code >= 0 || facts->has_log || cast_error)
        cJSON_AddBoolToObject(info, "complete", (facts->exit || exit_code >= 0) && !cast_error);
    else
        cJSON_AddNullToObject(info, "complete");
    cJSON_AddBoolToObject(info, "live", path && file_is_live(path));
    json_add_text(info, "endedBy", json_text(facts->kill, "reason"));
    if (cast_error) {
        json_add_text(info, "castError", cast_error);
        json_add_seconds(info, "castEndsAt", survey->player.time);
    }
}

static void add_facts(cJSON *info, struct survey *survey)
{
    const struct recording *recording = &survey->excerpt->recording;
    const struct cast_header *header = &recording->header;
    struct run_facts facts;
    run_facts_read(&facts, recording->source.path, &recording->source.header);
    micros duration = GREATER(survey->player.time, eventlog_time(facts.exit));
    /* What was not recorded was not silence. */
    note_silence_until(survey, facts.cast_error ? survey->player.time : duration);
    const char *started = json_text(facts.start, "ts");
    char *command = recording_mask_text(recording, json_text(facts.start, "command"));
    struct label date = format_date(header->date);

    json_add_count(info, "version", header->version ? header->version : -1);
    json_add_count(info, "cols", header->size.cols);
    json_add_count(info, "rows", header->size.rows);
    json_add_seconds(info, "duration", duration);
    json_add_text(info, "title", header->title);
    json_add_text(info, "command", header->command ? header->command : command);
    json_add_text(info, "startedAt", started || !header->date ? started : date.text);
    add_ending(info, survey, &facts);
    free(command);
    run_facts_free(&facts);
}

static void add_failed(cJSON *info, const struct commands *commands,
                       const struct recording *recording)
{
    cJSON *failed = cJSON_CreateArray();
    int64_t count = 0;
    for (size_t i = commands->count; i-- > 0;)
        if (command_has_failed(&commands->items[i]) && count++ < MOST_FAILED)
            cJSON_InsertItemInArray(failed, 0, command_to_json(&commands->items[i], recording));
    json_add_count(info, "commandCount", (int64_t)commands->count);
    json_add_count(info, "failedCount", count);
    cJSON_AddItemToObject(info, "failedCommands", failed);
}

static void add_slowest(cJSON *info, const struct commands *commands,
                        const struct recording *recording)
{
    const struct command *slowest[MOST_SLOW + 1];
    size_t count = 0;
    for (size_t i = 0; i < commands->count; i++) {
        micros duration = command_duration(&commands->items[i]);
        if (duration < SECOND)
            continue;
        size_t at = count;
        for (; at > 0 && command_duration(slowest[at - 1]) < duration; at--)
            slowest[at] = slowest[at - 1];
        slowest[at] = &commands->items[i];
        count = LESSER(count + 1, MOST_SLOW);
    }
    cJSON *list = cJSON_AddArrayToObject(info, "slowestCommands");
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list, command_to_json(slowest[i], recording));
}

static void add_error(cJSON *info, const char *key, const struct error_line *line,
                      const struct recording *recording)
{
    if (line->text.length == 0) {
        cJSON_AddNullToObject(info, key);
        return;
    }
    cJSON *error = cJSON_AddObjectToObject(info, key);
    json_add_seconds(error, "time", line->time);
    json_add_masked(error, "line", line->text.data, recording);
}

static void add_story(cJSON *info, const struct story *story, const struct recording *recording)
{
    json_add_text(info, "format", recording->source.format->name);
    add_failed(info, &story->commands, recording);
    add_slowest(info, &story->commands, recording);
    add_error(info, "firstError", &story->errors.first, recording);
    add_error(info, "lastError", &story->errors.last, recording);
}

cJSON *query_report(struct excerpt *excerpt, struct story *story, struct error *err)
{
    struct survey survey = {
        .excerpt = excerpt, .story = story, .markers = cJSON_CreateArray(), .exit_code = -1};
    cJSON *info = cJSON_CreateObject();
    player_open(&survey.player, &excerpt->recording, PLAYER_UNMASKED);
    story_begin(story, &survey.player);
    bool ok = run_survey(&survey, err);
    story_end(story);
    if (ok)
        add_facts(info, &survey);
    add_story(info, story, &excerpt->recording);
    questions_add(info, &excerpt->recording);
    app_logs_add(info, &excerpt->recording);
    cJSON_AddItemToObject(info, "markers", survey.markers);
    cJSON *stalls = cJSON_AddArrayToObject(info, "stalls");
    ok = ok && add_last_lines(&survey, cJSON_AddArrayToObject(info, "lastLines"), err) &&
         add_stalls(&survey, stalls, err);
    for (size_t i = 0; i < MAX_SILENCES; i++)
        free(survey.lines[i]);
    line_free(&survey.line);
    player_close(&survey.player);
    if (ok)
        return info;
    cJSON_Delete(info);
    return NULL;
}
