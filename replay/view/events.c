/* The event log and the cast's own events, merged by time. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "replay/view/views.h"

static void print_in_words(const cJSON *entry)
{
    struct buf line = {0};
    buf_printf(&line, "%*s  ", TIME_COLUMN, format_time(eventlog_time(entry)).text);
    text_add_printable(&line, json_text(entry, "type"));
    const cJSON *member;
    cJSON_ArrayForEach (member, entry) {
        if (text_choice("ts|t|type|version|argv", member->string) >= 0 || cJSON_IsNull(member))
            continue;
        buf_add_char(&line, ' ');
        text_add_printable(&line, member->string);
        buf_add_char(&line, '=');
        json_write_line(&line, member);
        line.length--;
    }
    puts(buf_string(&line));
    buf_free(&line);
}

static void print_entry(const struct view_request *request, cJSON *entry)
{
    micros time = eventlog_time(entry);
    if (time < request->range.from.time || time > request->range.to.time)
        return;
    redactor_mask_json(request->recording->redactor, entry);
    if (request->format == VIEW_JSON)
        json_print_line(cJSON_Duplicate(entry, true));
    else
        print_in_words(entry);
}

/* The readied event as the log would have it, or NULL if it is not of that kind. */
static cJSON *entry_from_cast(const struct player *player)
{
    static const char *const types[128] = {[CAST_MARKER] = "mark",
                                           [CAST_RESIZE] = "resize",
                                           [CAST_EXIT] = "exit",
                                           [CAST_INPUT] = "stdin"};
    const struct cast_event *event = &player->event;
    if (!types[event->code])
        return NULL;
    micros date = player->recording->header.date;
    cJSON *entry =
        eventlog_entry(date ? date + event->time : 0, event->time, types[event->code], NULL);
    if (event->code == CAST_MARKER) {
        json_add_text(entry, "label", event->data);
    } else if (event->code == CAST_RESIZE) {
        json_add_count(entry, "cols", event->size.cols);
        json_add_count(entry, "rows", event->size.rows);
    } else if (event->code == CAST_EXIT) {
        json_add_count(entry, "exitCode", event->exit_code);
        json_add_text(entry, "signal", NULL);
    } else {
        json_add_count(entry, "bytes", (int64_t)event->length);
    }
    return entry;
}

struct merge {
    const struct view_request *request;
    struct input log;
    cJSON *logged; /* the log's next entry */
};

/* Prints the log up to a time. Returns true on meeting the log's own copy of `twin`. */
static bool print_log_until(struct merge *merge, micros time, const cJSON *twin)
{
    bool met = false;
    while (!met && merge->logged && eventlog_time(merge->logged) <= time) {
        met = twin && eventlog_time(merge->logged) == time &&
              eventlog_is(merge->logged, json_text(twin, "type"));
        if (!met && twin && eventlog_time(merge->logged) == time &&
            eventlog_is(merge->logged, "exit"))
            break;
        print_entry(merge->request, merge->logged);
        cJSON_Delete(merge->logged);
        merge->logged = eventlog_next(&merge->log);
    }
    return met;
}

bool view_events(const struct view_request *request, struct error *err)
{
    struct merge merge = {.request = request};
    bool has_log = eventlog_open(&merge.log, request->recording->path);
    merge.logged = has_log ? eventlog_next(&merge.log) : NULL;
    struct player player;
    enum cast_step step = CAST_FAILED;
    bool opened = player_open_skimming(&player, request->recording, err);
    while (opened && (step = player_peek(&player, MOMENT_END, err)) == CAST_GOT_EVENT) {
        cJSON *entry = entry_from_cast(&player);
        if (entry && !print_log_until(&merge, player.event.time, entry))
            print_entry(request, entry);
        cJSON_Delete(entry);
        player_play(&player, MOMENT_END);
    }
    print_log_until(&merge, NEVER, NULL);
    if (has_log)
        input_close(&merge.log);
    player_close(&player);
    return step != CAST_FAILED;
}
