#include "replay/query/report_log.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/source/log_reader.h"

enum { MAX_QUESTIONS = 100 };

static void set_text(cJSON *question, const char *key, const char *text,
                     const struct recording *recording)
{
    char *masked = recording_mask_text(recording, text);
    json_set(question, key, masked ? cJSON_CreateString(masked) : cJSON_CreateNull());
    free(masked);
}

static cJSON *add_question(cJSON *questions, const cJSON *entry, const struct recording *recording)
{
    static const char *const keys[] = {"line", "class", "by", "text", "ref", "reason"};
    cJSON *question = json_push_object(questions);
    json_add_seconds(question, "time", eventlog_time(entry));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        cJSON_AddNullToObject(question, keys[i]);
    set_text(question, "line", json_text(entry, "line"), recording);
    set_text(question, "class", json_text(entry, "class"), recording);
    return question;
}

static void set_answer(cJSON *question, const cJSON *entry, const char *by,
                       const struct recording *recording)
{
    struct buf keys = {0};
    const cJSON *key;
    cJSON_ArrayForEach (key, json_get(entry, "keys"))
        buf_printf(&keys, "%s%s", keys.length ? " " : "",
                   cJSON_IsString(key) ? key->valuestring : "");
    set_text(question, "by", by, recording);
    set_text(question, "text", keys.length ? buf_string(&keys) : json_text(entry, "text"),
             recording);
    set_text(question, "ref", json_text(entry, "ref"), recording);
    set_text(question, "reason", NULL, recording);
    buf_free(&keys);
}

/* A terminal's own reports count as input too, so the autopilot's later entry takes precedence. */
static void follow_up(cJSON *question, const cJSON *entry, const struct recording *recording)
{
    const char *type = json_text(entry, "type");
    const char *source = json_text(entry, "source");
    bool is_open = !json_text(question, "by");
    bool is_input = type && text_choice("stdin|send|keys|mouse", type) >= 0;
    if (eventlog_is(entry, "answer"))
        set_answer(question, entry, json_text(entry, "by"), recording);
    else if (is_open && is_input && source && strcmp(source, "autopilot") != 0)
        set_answer(question, entry, eventlog_is(entry, "stdin") ? "person" : source, recording);
    else if (eventlog_is(entry, "cancel"))
        set_text(question, "by", NULL, recording);
    if (is_open && eventlog_is(entry, "noAnswer"))
        set_text(question, "reason", json_text(entry, "reason"), recording);
}

void questions_add(cJSON *info, const struct recording *recording)
{
    cJSON *questions = cJSON_AddArrayToObject(info, "questions");
    cJSON *question = NULL;
    int64_t count = 0;
    char *gave_up = NULL;
    struct log_reader log;
    log_reader_open(&log, recording->source.path, &recording->source.header);
    for (cJSON *entry; log.is_open && !gave_up && (entry = log_reader_next(&log));
         cJSON_Delete(entry)) {
        if (eventlog_is(entry, "prompt") && json_text(entry, "line")) {
            if (++count > MAX_QUESTIONS)
                cJSON_DeleteItemFromArray(questions, 0);
            question = add_question(questions, entry, recording);
        } else if (question) {
            follow_up(question, entry, recording);
        }
        if (eventlog_is(entry, "cancel"))
            gave_up = recording_mask_text(recording, json_text(entry, "reason"));
    }
    log_reader_close(&log);
    json_add_count(info, "questionCount", count);
    json_add_text(info, "gaveUp", gave_up);
    free(gave_up);
}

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
