#include "replay/query/events.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/eventlog.h"
#include "replay/query/handlers.h"

/* The event as the log would have it, or NULL if it is not of that kind. */
static cJSON *entry_from_cast(const struct cast_event *event, micros date)
{
    const char *type = eventlog_type_of(event->code);
    if (!type || event->is_logged)
        return NULL;
    cJSON *entry = eventlog_entry(date ? date + event->time : 0, event->time, type, NULL);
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

/* The previous text that was sent may be this one's label, such as "password". */
static void mask_entry(struct redactor *redactor, cJSON *entry, char **last_sent)
{
    char *sent = mem_string(eventlog_sent_text(entry));
    if (sent && *last_sent)
        redactor_mask_item(redactor, *last_sent, json_get(entry, "text"));
    redactor_mask_json(redactor, entry);
    if (sent) {
        free(*last_sent);
        *last_sent = sent;
    }
}

struct followed_log {
    const struct excerpt *excerpt;
    entry_reader *read;
    void *user;
    struct log_reader log;
    char *last_sent;
};

static bool catch_up(void *user, struct error *err)
{
    (void)err;
    struct followed_log *followed = user;
    const struct excerpt *excerpt = followed->excerpt;
    log_reader_catch_up(&followed->log);
    for (cJSON *entry; (entry = log_reader_next(&followed->log)); cJSON_Delete(entry)) {
        if (excerpt->redactor)
            mask_entry(excerpt->redactor, entry, &followed->last_sent);
        if (eventlog_time(entry) >= excerpt->range.from.time)
            followed->read(followed->user, entry);
    }
    return true;
}

/* A live run's log has all that its cast has besides output. */
static bool follow_log(struct excerpt *excerpt, entry_reader *read, void *user, struct error *err)
{
    const struct source *source = &excerpt->recording.source;
    struct followed_log followed = {excerpt, read, .user = user};
    bool ok = log_reader_follow(&followed.log, source->path)
                  ? follower_run(excerpt->follower, NULL, catch_up, &followed, err)
                  : fail(err, "%s has no event log to follow", source->name);
    free(followed.last_sent);
    log_reader_close(&followed.log);
    return ok;
}

bool events_read(struct excerpt *excerpt, entry_reader *read, void *user, struct error *err)
{
    if (excerpt->follower)
        return follow_log(excerpt, read, user, err);
    struct source *source = &excerpt->recording.source;
    struct event_reader *events = event_reader_open(source, READ_WITH_LOG);
    char *last_sent = NULL;
    struct cast_event event;
    enum cast_step step;
    while ((step = event_reader_next(events, &event, err)) == CAST_GOT_EVENT) {
        if (event.code == CAST_FAULT)
            source_warn(source, &event);
        cJSON *made = entry_from_cast(&event, source->header.date);
        cJSON *entry = made ? made : event.entry;
        if (entry && excerpt->redactor)
            mask_entry(excerpt->redactor, entry, &last_sent);
        if (entry && event.time >= excerpt->range.from.time && event.time <= excerpt->range.to.time)
            read(user, entry);
        cJSON_Delete(made);
    }
    free(last_sent);
    event_reader_close(events);
    return step != CAST_FAILED;
}

static void write_in_words(const cJSON *entry, struct time_style when, struct buf *line)
{
    buf_printf(line, "%*s  ", TIME_COLUMN, format_when(when, eventlog_time(entry), 0).text);
    text_add_printable(line, json_text(entry, "type"));
    const cJSON *member;
    cJSON_ArrayForEach (member, entry) {
        if (text_choice("ts|t|type|version|argv", member->string) >= 0 || cJSON_IsNull(member))
            continue;
        buf_add_char(line, ' ');
        text_add_printable(line, member->string);
        buf_add_char(line, '=');
        if (eventlog_is(entry, "tree") && cJSON_IsArray(member)) {
            buf_printf(line, "%d", cJSON_GetArraySize(member));
            continue;
        }
        json_write_line(line, member);
        line->length--;
    }
    buf_add_char(line, '\n');
}

static void print_entry(void *user, const cJSON *entry)
{
    const struct query_request *request = user;
    struct buf line = {0};
    if (request->format == VIEW_JSON)
        json_write_line(&line, entry);
    else
        write_in_words(entry, request->when, &line);
    buf_flush(&line, request->out);
    buf_free(&line);
    if (request->excerpt->follower)
        fflush(request->out);
}

bool query_events(const struct query_request *request, struct error *err)
{
    return events_read(request->excerpt, print_entry, (void *)request, err);
}
