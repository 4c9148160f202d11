#include "formats/eventlog.h"

#include "formats/base/text.h"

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
    return json_seconds(entry, "t");
}

bool eventlog_is(const cJSON *entry, const char *type)
{
    const char *actual = json_text(entry, "type");
    return actual && strcmp(actual, type) == 0;
}

const char *eventlog_type_of(enum cast_code code)
{
    static const char *const types[128] = {[CAST_MARKER] = "mark",
                                           [CAST_RESIZE] = "resize",
                                           [CAST_EXIT] = "exit",
                                           [CAST_INPUT] = "stdin"};
    return types[code];
}

const char *eventlog_sent_text(const cJSON *entry)
{
    return eventlog_is(entry, "send") ? json_text(entry, "text") : NULL;
}
