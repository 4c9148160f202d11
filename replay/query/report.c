#include "replay/query/report.h"

#include <stdlib.h>

#include "formats/source/log_reader.h"
#include "formats/store/store.h"
#include "replay/query/cause_views.h"
#include "replay/query/commands.h"
#include "replay/query/report_log.h"

enum { LAST_LINES = 10, MAX_FAILED = 10, MAX_SLOW = 5 };

struct report_pass {
    struct excerpt *excerpt;
    struct player player;
    struct analysis *analysis;
    struct line line;
    struct silences silences;
    char *lines[MAX_SILENCES]; /* shown during each; NULL until it is known */
    cJSON *markers;
    struct range part;
    size_t only_command; /* its number, or 0 */
};

/* Where the program is at work: the cursor's line, or the nearest with text above it. */
static char *line_at_work(struct report_pass *pass)
{
    const struct screen *screen = term_screen(pass->player.term);
    int y = screen->cursor.y;
    while (y > 0 && row_text_end(screen->grid->screen[y]) == 0)
        y--;
    line_read(&pass->line, screen->grid, y);
    return mem_string(pass->line.text.data);
}

/* Where nothing is masked, the line is taken at once. */
static void note_silence(struct report_pass *pass, struct silence silence, bool is_on_screen)
{
    if (silence.time < pass->part.from.time || silence.time + silence.duration > pass->part.to.time)
        return;
    int place = silences_add(&pass->silences, silence);
    if (place < 0)
        return;
    free(pass->lines[MAX_SILENCES - 1]);
    memmove(pass->lines + place + 1, pass->lines + place,
            (MAX_SILENCES - 1 - place) * sizeof *pass->lines);
    pass->lines[place] = is_on_screen && !pass->excerpt->redactor ? line_at_work(pass) : NULL;
}

static void note_silence_until(struct report_pass *pass, micros time)
{
    micros since = pass->player.at.last_output;
    if (!player_is_stalled(&pass->player, time))
        return;
    note_silence(pass, (struct silence){since, time - since, player_moment(&pass->player).step},
                 true);
}

static void note_event(struct report_pass *pass, const struct cast_event *event)
{
    if (event->code != CAST_MARKER || event->time < pass->part.from.time ||
        event->time > pass->part.to.time)
        return;
    cJSON *marker = json_push_object(pass->markers);
    json_add_seconds(marker, "time", event->time);
    json_add_masked(marker, "label", event->data, &pass->excerpt->recording);
}

static bool take_summary(void *user, const struct segment *segment)
{
    const struct segment_summary *summary = &segment->summary;
    const struct report_pass *pass = user;
    micros start = index_start_of(&pass->excerpt->recording.index,
                                  segment - pass->excerpt->recording.index.segments)
                       .position.time;
    micros end = segment->end.position.time;
    /* Its longest silences may lie outside the part. */
    bool is_divided = (start < pass->part.from.time && end >= pass->part.from.time) ||
                      (start <= pass->part.to.time && end > pass->part.to.time);
    if (is_divided || summary->omits_notes || !analysis_skip(pass->analysis, segment))
        return false;
    struct cast_event note;
    for (size_t at = 0; summary_next(&summary->notes, &at, &note);)
        note_event(user, &note);
    for (size_t i = 0; i < summary->silences.count; i++)
        note_silence(user, summary->silences.items[i], false);
    return true;
}

static bool run_survey(struct report_pass *pass, struct error *err)
{
    struct player *player = &pass->player;
    while (player_skip_segments(player, take_summary, pass, err)) {
        enum cast_step step = player_peek(player, MOMENT_END, err);
        if (step != CAST_GOT_EVENT)
            return step == CAST_AT_END;
        if (player->event.code == CAST_OUTPUT && player->event.length > 0)
            note_silence_until(pass, player->event.time);
        note_event(pass, &player->event);
        analysis_play(pass->analysis);
    }
    return false;
}

static bool go_masked(struct report_pass *pass, struct moment moment, struct error *err)
{
    player_close(&pass->player);
    if (!excerpt_cover(pass->excerpt, moment, err))
        return false;
    player_open(&pass->player, &pass->excerpt->recording, PLAYER_MASKED);
    return player_seek(&pass->player, moment, err);
}

static bool add_last_lines(struct report_pass *pass, cJSON *lines, struct error *err)
{
    if ((pass->excerpt->redactor || pass->part.to.time != NEVER) &&
        !go_masked(pass, pass->part.to, err))
        return false;
    const struct grid *grid = term_screen(pass->player.term)->grid;
    int count = 0;
    for (int y = grid->rows - 1; y >= -grid->history_count && count < LAST_LINES;) {
        line_read(&pass->line, grid, y);
        y = pass->line.first_row - 1;
        if (pass->line.text.length == 0 || line_time(&pass->line) < pass->part.from.time)
            continue;
        cJSON_InsertItemInArray(lines, 0, cJSON_CreateString(pass->line.text.data));
        count++;
    }
    return true;
}

static bool add_stalls(struct report_pass *pass, cJSON *stalls, struct error *err)
{
    for (size_t i = 0; i < pass->silences.count; i++) {
        struct silence silence = pass->silences.items[i];
        if (!pass->lines[i] &&
            !go_masked(pass, (struct moment){silence.time + silence.duration, silence.step}, err))
            return false;
        if (!pass->lines[i])
            pass->lines[i] = line_at_work(pass);
        cJSON *stall = json_push_object(stalls);
        json_add_seconds(stall, "time", silence.time);
        json_add_seconds(stall, "duration", silence.duration);
        json_add_text(stall, "line", pass->lines[i]);
    }
    return true;
}

static void add_ending(cJSON *info, const struct report_pass *pass, const struct run_facts *facts)
{
    const char *path = pass->excerpt->recording.source.path;
    const char *cast_error = facts->cast_error ? json_text(facts->cast_error, "castError")
                                               : pass->excerpt->recording.header.cast_error;
    int64_t exit_code = pass->analysis->exit_code;
    json_add_count(info, "exitCode", exit_code);
    json_add_text(info, "signal", json_text(facts->exit, "signal"));
    bool has_ending = facts->exit || pass->analysis->commands.run.has_ended;
    if (has_ending || facts->has_log || cast_error)
        cJSON_AddBoolToObject(info, "complete", has_ending && !cast_error);
    else
        cJSON_AddNullToObject(info, "complete");
    cJSON_AddBoolToObject(info, "live", path && file_is_live(path));
    json_add_text(info, "endedBy", json_text(facts->kill, "reason"));
    if (cast_error) {
        json_add_text(info, "castError", cast_error);
        json_add_seconds(info, "castEndsAt", pass->player.time);
    }
}

static void add_context(cJSON *info, const struct run_facts *facts,
                        const struct recording *recording)
{
    json_add_masked(info, "cwd", json_text(facts->start, "cwd"), recording);
    json_add_masked(info, "commit", json_text(facts->start, "commit"), recording);
    json_add_copy(info, "cpuMs", json_get(facts->exit, "cpuMs"));
    json_add_copy(info, "maxRssKb", json_get(facts->exit, "maxRssKb"));
    cJSON *processes = cJSON_AddArrayToObject(info, "processes");
    const cJSON *logged;
    cJSON_ArrayForEach (logged, json_get(facts->processes, "processes")) {
        cJSON *process = json_push_object(processes);
        json_add_count(process, "pid", json_integer(logged, "pid", -1));
        json_add_masked(process, "name", json_text(logged, "name"), recording);
        json_add_text(process, "waitsFor", json_text(logged, "waitsFor"));
        json_add_count(process, "silentMs", (int64_t)json_number(logged, "silentMs", -1));
    }
}

static void add_jobs(cJSON *info, const struct recording *recording)
{
    const struct source *source = &recording->source;
    json_add_masked(info, "job", source->job ? source->job->name : NULL, recording);
    cJSON *names = cJSON_AddArrayToObject(info, "jobs");
    for (size_t i = 0; i < source->jobs.count; i++) {
        char *name = recording_mask_text(recording, source->jobs.items[i].name);
        cJSON_AddItemToArray(names, cJSON_CreateString(name));
        free(name);
    }
}

static void add_facts(cJSON *info, struct report_pass *pass)
{
    const struct recording *recording = &pass->excerpt->recording;
    const struct cast_header *header = &recording->header;
    const struct run_facts facts = pass->analysis->facts;
    micros duration = MAX(pass->player.time, eventlog_time(facts.exit));
    /* Time during which the cast could not be written is not reported as silence. */
    note_silence_until(pass, facts.cast_error ? pass->player.time : duration);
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
    add_ending(info, pass, &facts);
    add_context(info, &facts, recording);
    add_jobs(info, recording);
    free(command);
}

static bool is_in_part(const struct report_pass *pass, const struct command *command)
{
    const struct range *part = &pass->part;
    if (pass->only_command)
        return commands_nests(&pass->analysis->commands, command, pass->only_command);
    return !moment_before(part->to, moment_of(command->start)) &&
           (!command->has_ended || !moment_before(moment_of(command->end), part->from));
}

static void add_failed(cJSON *info, const struct commands *commands, const struct report_pass *pass)
{
    const struct recording *recording = &pass->excerpt->recording;
    cJSON *failed = cJSON_CreateArray();
    int64_t all = 0;
    int64_t count = 0;
    for (size_t i = commands->count; i-- > 0;) {
        if (!is_in_part(pass, &commands->items[i]))
            continue;
        all++;
        if (command_has_failed(&commands->items[i]) && count++ < MAX_FAILED)
            cJSON_InsertItemInArray(failed, 0, command_to_json(&commands->items[i], recording));
    }
    json_add_count(info, "commandCount", all);
    json_add_count(info, "failedCount", count);
    cJSON_AddItemToObject(info, "failedCommands", failed);
}

static void add_slowest(cJSON *info, const struct commands *commands,
                        const struct report_pass *pass)
{
    const struct recording *recording = &pass->excerpt->recording;
    const struct command *slowest[MAX_SLOW + 1];
    size_t count = 0;
    for (size_t i = 0; i < commands->count; i++) {
        micros duration = command_duration(&commands->items[i]);
        if (duration < SECOND || commands->items[i].is_whole_run ||
            !is_in_part(pass, &commands->items[i]))
            continue;
        size_t at = count;
        for (; at > 0 && command_duration(slowest[at - 1]) < duration; at--)
            slowest[at] = slowest[at - 1];
        slowest[at] = &commands->items[i];
        count = MIN(count + 1, MAX_SLOW);
    }
    cJSON *list = cJSON_AddArrayToObject(info, "slowestCommands");
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list, command_to_json(slowest[i], recording));
}

static void add_analysis(cJSON *info, const struct report_pass *pass)
{
    const struct analysis *analysis = pass->analysis;
    json_add_text(info, "format", pass->excerpt->recording.source.format->name);
    json_add_outcome(info, analysis->commands.run.outcome);
    add_failed(info, &analysis->commands, pass);
    add_slowest(info, &analysis->commands, pass);
}

cJSON *report_make(struct excerpt *excerpt, enum report_extent extent, struct analysis *analysis,
                   struct error *err)
{
    struct report_pass pass = {
        .excerpt = excerpt,
        .analysis = analysis,
        .markers = cJSON_CreateArray(),
        .part = extent == REPORT_OF_PART ? excerpt->range : (struct range){.to = MOMENT_END},
        .only_command = extent == REPORT_OF_PART ? excerpt->command.number : 0};
    cJSON *info = cJSON_CreateObject();
    player_open(&pass.player, &excerpt->recording, PLAYER_UNMASKED);
    analysis_begin(analysis, &pass.player);
    bool ok = run_survey(&pass, err);
    analysis_end(analysis);
    if (ok)
        add_facts(info, &pass);
    add_analysis(info, &pass);
    questions_add(info, &excerpt->recording);
    app_logs_add(info, &excerpt->recording);
    cJSON_AddItemToObject(info, "markers", pass.markers);
    cJSON *stalls = cJSON_AddArrayToObject(info, "stalls");
    ok = ok && add_last_lines(&pass, cJSON_AddArrayToObject(info, "lastLines"), err) &&
         add_stalls(&pass, stalls, err);
    for (size_t i = 0; i < MAX_SILENCES; i++)
        free(pass.lines[i]);
    line_free(&pass.line);
    player_close(&pass.player);
    if (ok)
        return info;
    cJSON_Delete(info);
    return NULL;
}

static void add_error(cJSON *info, const char *key, const struct cause *cause)
{
    if (!cause) {
        cJSON_AddNullToObject(info, key);
        return;
    }
    const struct cause_line *headline = cause_headline(cause);
    cJSON *error = cJSON_AddObjectToObject(info, key);
    json_add_seconds(error, "time", headline->time);
    json_add_text(error, "line", headline->text + strspn(headline->text, " "));
    json_add_log_line(error, headline->log_line);
}

void report_add_causes(cJSON *info, struct causes *causes, size_t budget)
{
    const struct cause *first = NULL;
    const struct cause *last = NULL;
    for (size_t i = 0; i < causes->count; i++) {
        const struct cause *cause = &causes->items[i];
        if (cause_headline(cause)->is_ours)
            continue;
        first = !first || cause->start.char_count < first->start.char_count ? cause : first;
        last = !last || cause->start.char_count > last->start.char_count ? cause : last;
    }
    causes_fit(causes, budget);
    cJSON_AddItemToObject(info, "causes", causes_to_json(causes));
    add_error(info, "firstError", first);
    add_error(info, "lastError", last);
}
