#include "replay/query/events.h"

#include <stdlib.h>

#include "formats/eventlog.h"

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

/* The text that was sent before may be the label of this one. */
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

/* A live run's log has all that its cast has besides output. */
static bool follow_log(struct excerpt *excerpt, entry_reader *read, void *user, struct error *err)
{
    struct log_reader log;
    char *last_sent = NULL;
    bool ok = log_reader_follow(&log, excerpt->recording.source.path) ||
              fail(err, "%s has no event log to follow", excerpt->recording.source.name);
    while (ok) {
        for (cJSON *entry; (entry = log_reader_next(&log)); cJSON_Delete(entry)) {
            if (excerpt->redactor)
                mask_entry(excerpt->redactor, entry, &last_sent);
            if (eventlog_time(entry) >= excerpt->range.from.time)
                read(user, entry);
        }
        if (!follower_has_more(excerpt->follower))
            break;
        ok = follower_wait(excerpt->follower, NULL, err);
        log_reader_catch_up(&log);
    }
    free(last_sent);
    log_reader_close(&log);
    return ok;
}

bool query_events(struct excerpt *excerpt, entry_reader *read, void *user, struct error *err)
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
