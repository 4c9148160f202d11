#include "formats/eventlog.h"

#include <fcntl.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/cast.h"

char *eventlog_path(const char *cast_path)
{
    size_t stem = strlen(cast_path);
    if (text_ends_with(cast_path, ".cast.gz"))
        stem -= strlen(".cast.gz");
    else if (text_ends_with(cast_path, ".cast"))
        stem -= strlen(".cast");
    return format_string("%.*s.jsonl", (int)stem, cast_path);
}

cJSON *eventlog_entry(micros date, micros time, const char *type, const char *source)
{
    cJSON *entry = cJSON_CreateObject();
    if (date)
        json_add_text(entry, "ts", format_date(date).text);
    json_add_seconds(entry, "t", time);
    json_add_text(entry, "type", type);
    if (source)
        json_add_text(entry, "source", source);
    return entry;
}

micros eventlog_time(const cJSON *entry)
{
    return micros_from_seconds(json_number(entry, "t", 0));
}

bool eventlog_is(const cJSON *entry, const char *type)
{
    const char *actual = json_text(entry, "type");
    return actual && strcmp(actual, type) == 0;
}

bool eventlog_open(struct input *log, const char *cast_path)
{
    if (!cast_path)
        return false;
    char *path = eventlog_path(cast_path);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (fd >= 0)
        input_open(log, fd);
    return fd >= 0;
}

cJSON *eventlog_next(struct input *log)
{
    for (;;) {
        input_skip_nuls(log);
        size_t length = input_measure_line(log, MAX_EVENT_BYTES);
        if (length == 0)
            return NULL;
        cJSON *entry = json_parse(input_next(log), length);
        log->at += length;
        if (json_text(entry, "type"))
            return entry;
        cJSON_Delete(entry);
    }
}

void run_story_read(struct run_story *story, const char *cast_path)
{
    struct input log;
    *story = (struct run_story){.has_log = eventlog_open(&log, cast_path)};
    if (!story->has_log)
        return;
    for (cJSON *entry; (entry = eventlog_next(&log));) {
        cJSON **slot = eventlog_is(entry, "start")  ? &story->start
                       : eventlog_is(entry, "kill") ? &story->kill
                       : eventlog_is(entry, "exit") ? &story->exit
                                                    : NULL;
        if (slot && !*slot)
            *slot = entry;
        else
            cJSON_Delete(entry);
    }
    input_close(&log);
}

void run_story_free(struct run_story *story)
{
    cJSON_Delete(story->start);
    cJSON_Delete(story->kill);
    cJSON_Delete(story->exit);
    *story = (struct run_story){0};
}
