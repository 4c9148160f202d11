#include "replay/query/time_column.h"

#include <time.h>

bool time_style_of(struct time_style *style, const struct recording *recording, bool shows_clock,
                   struct error *err)
{
    *style = (struct time_style){source_is_log(&recording->source) && !recording->header.date,
                                 shows_clock ? recording_start_date(recording) : 0};
    return style->start_date || !shows_clock ||
           fail(err, "--clock needs a date, and %s has none", recording->source.name);
}

struct label format_when(struct time_style style, micros time, long log_line)
{
    struct label label;
    if (style.shows_lines && log_line) {
        snprintf(label.text, sizeof label.text, "line:%ld", log_line);
        return label;
    }
    if (!style.start_date)
        return format_time(time);
    /* Rounded up, so that the line is on the screen at that POS. */
    micros date = style.start_date + time + MILLISECOND - 1;
    time_t seconds = date / SECOND;
    struct tm parts;
    localtime_r(&seconds, &parts);
    snprintf(label.text, sizeof label.text, "%02d:%02d:%02d.%03d", parts.tm_hour, parts.tm_min,
             parts.tm_sec, (int)(date % SECOND / MILLISECOND));
    return label;
}

struct label format_when_of(struct time_style style, const cJSON *object, const char *key)
{
    return format_when(style, json_seconds(object, key), (long)json_number(object, "logLine", 0));
}

void json_add_log_line(cJSON *object, long log_line)
{
    if (log_line)
        json_add_count(object, "logLine", log_line);
}
