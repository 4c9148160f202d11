#include "export/html/page_report.h"

#include <stdlib.h>

#include "formats/base/paths.h"
#include "formats/eventlog.h"
#include "replay/query/cause_views.h"
#include "replay/query/commands.h"
#include "replay/query/events.h"
#include "replay/query/report.h"

/* Keys that follow one another within this time become one entry. */
#define TYPING_PAUSE (2 * SECOND)

static void forget(cJSON *object, const char *key)
{
    json_set(object, key, cJSON_CreateNull());
}

static void add_commands(struct page_report *report, const struct commands *commands,
                         const struct timeline *timeline)
{
    report->bounds = mem_alloc(2 * commands->count + 1, sizeof *report->bounds);
    for (size_t i = 0; i < commands->count; i++) {
        const struct command *command = &commands->items[i];
        if (command->is_whole_run || !timeline_keeps(timeline, command->start.time))
            continue;
        cJSON *item = command_to_json(command, timeline->recording);
        if (command->has_ended && command->end.time > report->end) {
            forget(item, "exitCode");
            forget(item, "outcome");
            forget(item, "duration");
        }
        cJSON_AddBoolToObject(item, "failed", outcome_is_failure(json_outcome(item)));
        json_add_count(item, "depth", command->depth);
        report->bounds[report->bound_count++] =
            (struct output_bound){command->start.char_count, item, false};
        report->bounds[report->bound_count++] = (struct output_bound){
            command->has_ended ? command->end.char_count : UINT64_MAX - 1, item, true};
        cJSON_AddItemToArray(report->commands, item);
    }
}

struct event_list {
    cJSON *events;
    const struct timeline *timeline;
    micros last_key;
};

static void add_event(void *user, const cJSON *entry)
{
    struct event_list *event_list = user;
    micros time = eventlog_time(entry);
    cJSON *last = event_list->events->child ? event_list->events->child->prev : NULL;
    if (!timeline_keeps(event_list->timeline, time) || eventlog_is(entry, "tree"))
        return;
    bool is_typing = eventlog_is(entry, "stdin");
    bool goes_on =
        is_typing && eventlog_is(last, "stdin") && time - event_list->last_key < TYPING_PAUSE;
    event_list->last_key = is_typing ? time : event_list->last_key;
    if (goes_on)
        return;
    cJSON *event = cJSON_Duplicate(entry, true);
    cJSON_DeleteItemFromObjectCaseSensitive(event, "ts");
    cJSON_DeleteItemFromObjectCaseSensitive(event, "argv");
    cJSON_AddItemToArray(event_list->events, event);
}

static bool add_causes(struct page_report *report, struct excerpt *excerpt,
                       const struct analysis *analysis, const struct timeline *timeline,
                       const char *good, struct error *err)
{
    enum { LINES_A_COMMAND = 8 };
    struct causes causes;
    bool ok = causes_of_excerpt(&causes, excerpt, analysis, good, err);
    causes_fit(&causes, DEFAULT_CAUSE_LINES + LINES_A_COMMAND * causes_count_commands(&causes));
    report->good =
        recording_mask_text(&excerpt->recording, causes.good ? path_file_name(causes.good) : NULL);
    for (size_t i = 0; i < causes.count; i++) {
        struct cause *cause = &causes.items[i];
        for (struct cause_line *line = cause->lines; line < cause->lines + cause->line_count;
             line++)
            line->is_shown &=
                line->is_ours ? report->has_ending : timeline_keeps(timeline, line->time);
    }
    report->causes = causes_to_json(&causes);
    causes_free(&causes);
    return ok;
}

bool page_report_read(struct page_report *report, struct excerpt *excerpt,
                      const struct timeline *timeline, const char *good, struct error *err)
{
    struct analysis analysis;
    *report = (struct page_report){report_make(excerpt, REPORT_OF_RUN, &analysis, err),
                                   .commands = cJSON_CreateArray(), .events = cJSON_CreateArray()};
    micros duration = json_seconds(report->info, "duration");
    micros last = timeline->parts[timeline->count - 1].to.time;
    report->has_ending = last >= duration;
    report->end = MIN(last, duration);
    report->start = MIN(timeline->parts->from.time, report->end);
    add_commands(report, &analysis.commands, timeline);
    bool ok = report->info && add_causes(report, excerpt, &analysis, timeline, good, err);
    analysis_free(&analysis);
    return ok &&
           events_read(excerpt, add_event, &(struct event_list){report->events, timeline, 0}, err);
}

void page_report_free(struct page_report *report)
{
    cJSON_Delete(report->info);
    cJSON_Delete(report->commands);
    cJSON_Delete(report->events);
    cJSON_Delete(report->causes);
    free(report->bounds);
    free(report->good);
}

bool page_report_has_failed(const struct page_report *report)
{
    return report->has_ending && outcome_is_failure(json_outcome(report->info));
}

micros page_report_end_of(const struct page_report *report, const cJSON *command)
{
    return cJSON_IsNull(json_get(command, "duration"))
               ? report->end
               : json_seconds(command, "start") + json_seconds(command, "duration");
}

micros page_report_opening(const struct page_report *report)
{
    const cJSON *failed = NULL;
    const cJSON *command;
    cJSON_ArrayForEach (command, report->commands)
        failed = json_flag(command, "failed") ? command : failed;
    return failed ? page_report_end_of(report, failed) : report->end;
}
