#include "formats/source/event_reader.h"

#include <stdlib.h>

#include "formats/base/thread_pool.h"
#include "formats/os/os.h"
#include "formats/source/log_reader.h"
#include "formats/source/read_ahead.h"

/* Reading ahead on a second thread starts once this much has been read. */
enum { BYTES_BEFORE_THREAD = 1 << 17 };

struct event_reader {
    const struct source *source;
    struct reader reader;
    struct event_batch batch;
    size_t taken;
    int64_t thread_from; /* the offset at which to start reading ahead */
    bool may_read_ahead;
    struct read_ahead *ahead;

    struct log_reader log;
    cJSON *next_entry, *given_entry;
};

static void seek_data(struct reader *reader)
{
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        if (reader->data[i].bytes.data)
            input_seek(&reader->data[i], reader->position.data_offsets[i]);
}

struct event_reader *event_reader_open(struct source *source, unsigned traits)
{
    struct event_reader *events = mem_alloc(1, sizeof *events);
    events->source = source;
    events->reader =
        (struct reader){.position = source->first, .name = source->name, .header = &source->header};
    events->may_read_ahead = !(traits & READ_WITHOUT_THREAD) && !source_is_stream(source);
    events->thread_from = source->first.offset + BYTES_BEFORE_THREAD;
    if (source->has_unread) {
        events->reader.input = source->unread;
        source->has_unread = false;
    } else {
        input_open(&events->reader.input, source->extent);
        input_seek(&events->reader.input, source->first.offset);
    }
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        if (source->data[i].fd >= 0)
            input_open(&events->reader.data[i], source->data[i]);
    seek_data(&events->reader);
    if (traits & READ_WITH_LOG && log_reader_open(&events->log, source->path, &source->header))
        events->next_entry = log_reader_next(&events->log);
    return events;
}

void event_reader_close(struct event_reader *events)
{
    if (!events)
        return;
    read_ahead_stop(events->ahead);
    input_close(&events->reader.input);
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        input_close(&events->reader.data[i]);
    buf_free(&events->reader.queue.packed);
    batch_free(&events->batch);
    log_reader_close(&events->log);
    cJSON_Delete(events->next_entry);
    cJSON_Delete(events->given_entry);
    free(events);
}

void event_reader_seek(struct event_reader *events, struct file_position position)
{
    read_ahead_stop(events->ahead);
    events->ahead = NULL;
    events->thread_from = position.offset + BYTES_BEFORE_THREAD;
    events->batch.count = events->taken = 0;
    events->batch.after = CAST_GOT_EVENT;
    events->reader.position = position;
    events->reader.queue.at = events->reader.queue.packed.length = 0;
    events->reader.input.extent = events->source->extent;
    input_seek(&events->reader.input, position.offset);
    seek_data(&events->reader);
}

static void refill(struct event_reader *events)
{
    const struct source_format *format = events->source->format;
    if (!events->ahead && events->may_read_ahead &&
        events->reader.position.offset >= events->thread_from) {
        events->ahead = os_core_count() > 1 ? read_ahead_start(format, &events->reader) : NULL;
        events->may_read_ahead = events->ahead != NULL;
    }
    if (events->ahead)
        read_ahead_take(events->ahead, &events->batch);
    else
        batch_read(&events->batch, format, &events->reader, 0);
    events->taken = 0;
}

/* Whether the log's next entry comes before this event, which is NULL at the end. */
static bool entry_comes_first(const cJSON *entry, struct cast_event *event)
{
    if (!event || eventlog_time(entry) < event->time)
        return true;
    const char *type = eventlog_type_of(event->code);
    if (!type || event->is_logged || eventlog_time(entry) > event->time)
        return false;
    event->is_logged = eventlog_is(entry, type);
    return event->is_logged || !eventlog_is(entry, "exit");
}

enum cast_step event_reader_next(struct event_reader *events, struct cast_event *event,
                                 struct error *err)
{
    struct event_batch *batch = &events->batch;
    if (events->taken == batch->count && batch->after == CAST_GOT_EVENT)
        refill(events);
    struct cast_event *next = events->taken < batch->count ? &batch->events[events->taken] : NULL;
    if (events->next_entry && entry_comes_first(events->next_entry, next)) {
        cJSON_Delete(events->given_entry);
        events->given_entry = events->next_entry;
        events->next_entry = log_reader_next(&events->log);
        *event = (struct cast_event){eventlog_time(events->given_entry), CAST_LOG_ENTRY, "",
                                     .entry = events->given_entry};
        return CAST_GOT_EVENT;
    }
    if (!next && batch->after == CAST_FAILED)
        *err = batch->failure;
    if (!next)
        return batch->after;
    *event = *next;
    if (event->code == CAST_RESIZE && events->source->ignores_resizes)
        event->size = events->source->header.size;
    events->taken++;
    return CAST_GOT_EVENT;
}
