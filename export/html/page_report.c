#include "export/html/page_report.h"

#include <stdlib.h>

#include "formats/eventlog.h"
#include "replay/query/commands.h"
#include "replay/query/events.h"
#include "replay/query/report.h"

/* Keys with no longer pause between them are one entry. */
#define TYPING_PAUSE (2 * SECOND)

static void add_landmark(struct account *account, cJSON *command, const char *key, uint64_t writes)
{
    account->landmarks[account->landmark_count++] =
        (struct landmark){writes, cJSON_AddNumberToObject(command, key, 0)};
}

static void forget(cJSON *object, const char *key)
{
    json_set(object, key, cJSON_CreateNull());
}

static void add_commands(struct account *account, const struct commands *commands,
                         const struct timeline *timeline)
{
    account->landmarks = mem_alloc(2 * commands->count + 1, sizeof *account->landmarks);
    for (size_t i = 0; i < commands->count; i++) {
        const struct command *command = &commands->items[i];
        if (!timeline_keeps(timeline, command->start.time))
            continue;
        cJSON *item = command_to_json(command, timeline->recording);
        if (command->has_ended && command->end.time > account->end) {
            forget(item, "exitCode");
            forget(item, "duration");
        }
        json_add_count(item, "depth", command->depth);
        add_landmark(account, item, "firstLine", command->start.writes);
        add_landmark(account, item, "endLine",
                     command->has_ended ? command->end.writes : UINT64_MAX - 1);
        cJSON_AddItemToArray(account->commands, item);
    }
}

struct gathering {
    cJSON *events;
    const struct timeline *timeline;
    micros last_key;
};

static void add_event(void *user, const cJSON *entry)
{
    struct gathering *gathering = user;
    micros time = eventlog_time(entry);
    cJSON *last = gathering->events->child ? gathering->events->child->prev : NULL;
    if (!timeline_keeps(gathering->timeline, time) || eventlog_is(entry, "tree"))
        return;
    bool is_typing = eventlog_is(entry, "stdin");
    bool goes_on =
        is_typing && eventlog_is(last, "stdin") && time - gathering->last_key < TYPING_PAUSE;
    gathering->last_key = is_typing ? time : gathering->last_key;
    if (goes_on)
        return;
    cJSON *event = cJSON_Duplicate(entry, true);
    cJSON_DeleteItemFromObjectCaseSensitive(event, "ts");
    cJSON_DeleteItemFromObjectCaseSensitive(event, "argv");
    cJSON_AddItemToArray(gathering->events, event);
}

static const cJSON *kept_error(const struct account *account, const char *key,
                               const struct timeline *timeline)
{
    const cJSON *error = json_get(account->report, key);
    return cJSON_IsObject(error) && timeline_keeps(timeline, json_seconds(error, "time")) ? error
                                                                                          : NULL;
}

bool account_take(struct account *account, struct excerpt *excerpt, const struct timeline *timeline,
                  struct error *err)
{
    struct story story;
    *account = (struct account){query_report(excerpt, &story, err), .commands = cJSON_CreateArray(),
                                .events = cJSON_CreateArray()};
    micros duration = json_seconds(account->report, "duration");
    micros last = timeline->parts[timeline->count - 1].to.time;
    account->has_ending = last >= duration;
    account->end = LESSER(last, duration);
    account->start = LESSER(timeline->parts->from.time, account->end);
    add_commands(account, &story.commands, timeline);
    story_free(&story);
    account->first_error = kept_error(account, "firstError", timeline);
    account->last_error = kept_error(account, "lastError", timeline);
    return account->report &&
           query_events(excerpt, add_event, &(struct gathering){account->events, timeline, 0}, err);
}

void account_free(struct account *account)
{
    cJSON_Delete(account->report);
    cJSON_Delete(account->commands);
    cJSON_Delete(account->events);
    free(account->landmarks);
}

bool account_has_failed(const struct account *account)
{
    return account->has_ending && json_integer(account->report, "exitCode", 0) != 0;
}

micros account_end_of(const struct account *account, const cJSON *command)
{
    return cJSON_IsNull(json_get(command, "duration"))
               ? account->end
               : json_seconds(command, "start") + json_seconds(command, "duration");
}

micros account_opening(const struct account *account)
{
    const cJSON *failed = NULL;
    const cJSON *command;
    cJSON_ArrayForEach (command, account->commands)
        failed = json_integer(command, "exitCode", 0) > 0 ? command : failed;
    if (failed)
        return account_end_of(account, failed);
    return account_has_failed(account) && account->last_error
               ? json_seconds(account->last_error, "time")
               : account->end;
}
