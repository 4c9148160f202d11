#include "replay/query/app_logs.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/source/log_reader.h"

enum { MAX_SHOWN = 20 };

static bool is_serious(const cJSON *entry)
{
    return text_choice(LOG_LEVELS, json_text(entry, "level")) >= text_choice(LOG_LEVELS, "warn");
}

static void drop_least(cJSON *entries)
{
    cJSON *least = entries->child;
    while (least && is_serious(least))
        least = least->next;
    cJSON_Delete(cJSON_DetachItemViaPointer(entries, least ? least : entries->child));
}

void app_logs_add(cJSON *info, const struct recording *recording)
{
    struct log_reader log;
    cJSON *entries = cJSON_CreateArray();
    int64_t count = 0;
    log_reader_open(&log, recording->source.path, &recording->source.header);
    for (cJSON *entry; log.is_open && (entry = log_reader_next(&log));) {
        if (!eventlog_is(entry, "log") || !json_text(entry, "level") ||
            !json_text(entry, "message")) {
            cJSON_Delete(entry);
            continue;
        }
        cJSON_AddItemToArray(entries, entry);
        if (++count > MAX_SHOWN)
            drop_least(entries);
    }
    log_reader_close(&log);
    json_add_count(info, "logCount", count);
    cJSON *logs = cJSON_AddArrayToObject(info, "logs");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries) {
        cJSON *shown = json_push_object(logs);
        json_add_seconds(shown, "time", eventlog_time(entry));
        json_add_text(shown, "level", json_text(entry, "level"));
        json_add_masked(shown, "message", json_text(entry, "message"), recording);
    }
    cJSON_Delete(entries);
}
