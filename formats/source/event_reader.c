#include "formats/source/event_reader.h"

#include <stdlib.h>

#include "formats/base/thread.h"
#include "formats/os/os.h"
#include "formats/source/log_reader.h"
#include "formats/source/read_ahead.h"

/* A pass that has come this far is worth a second thread. */
enum { BYTES_BEFORE_THREAD = 1 << 17 };

struct cursor {
    const struct source *source;
    struct reader reader;
    struct batch batch;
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
            input_seek(&reader->data[i], reader->place.data_offsets[i]);
}

struct cursor *cursor_open(struct source *source, unsigned traits)
{
    struct cursor *cursor = mem_alloc(1, sizeof *cursor);
    cursor->source = source;
    cursor->reader =
        (struct reader){.place = source->first, .name = source->name, .header = &source->header};
    cursor->may_read_ahead = !(traits & CURSOR_ALONE) && !source_is_stream(source);
    cursor->thread_from = source->first.offset + BYTES_BEFORE_THREAD;
    if (source->has_unread) {
        cursor->reader.input = source->unread;
        source->has_unread = false;
    } else {
        input_open(&cursor->reader.input, source->extent);
        input_seek(&cursor->reader.input, source->first.offset);
    }
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        if (source->data[i].fd >= 0)
            input_open(&cursor->reader.data[i], source->data[i]);
    seek_data(&cursor->reader);
    if (traits & CURSOR_WITH_LOG && log_reader_open(&cursor->log, source->path, &source->header))
        cursor->next_entry = log_reader_next(&cursor->log);
    return cursor;
}

void cursor_close(struct cursor *cursor)
{
    if (!cursor)
        return;
    read_ahead_stop(cursor->ahead);
    input_close(&cursor->reader.input);
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        input_close(&cursor->reader.data[i]);
    buf_free(&cursor->reader.queue.packed);
    batch_free(&cursor->batch);
    log_reader_close(&cursor->log);
    cJSON_Delete(cursor->next_entry);
    cJSON_Delete(cursor->given_entry);
    free(cursor);
}

void cursor_seek(struct cursor *cursor, struct place place)
{
    read_ahead_stop(cursor->ahead);
    cursor->ahead = NULL;
    cursor->thread_from = place.offset + BYTES_BEFORE_THREAD;
    cursor->batch.count = cursor->taken = 0;
    cursor->batch.after = CAST_GOT_EVENT;
    cursor->reader.place = place;
    cursor->reader.queue.at = cursor->reader.queue.packed.length = 0;
    cursor->reader.input.extent = cursor->source->extent;
    input_seek(&cursor->reader.input, place.offset);
    seek_data(&cursor->reader);
}

static void refill(struct cursor *cursor)
{
    const struct source_format *format = cursor->source->format;
    if (!cursor->ahead && cursor->may_read_ahead &&
        cursor->reader.place.offset >= cursor->thread_from) {
        cursor->ahead = os_core_count() > 1 ? read_ahead_start(format, &cursor->reader) : NULL;
        cursor->may_read_ahead = cursor->ahead != NULL;
    }
    if (cursor->ahead)
        read_ahead_take(cursor->ahead, &cursor->batch);
    else
        batch_read(&cursor->batch, format, &cursor->reader, 0);
    cursor->taken = 0;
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

enum cast_step cursor_next(struct cursor *cursor, struct cast_event *event, struct error *err)
{
    struct batch *batch = &cursor->batch;
    if (cursor->taken == batch->count && batch->after == CAST_GOT_EVENT)
        refill(cursor);
    struct cast_event *next = cursor->taken < batch->count ? &batch->events[cursor->taken] : NULL;
    if (cursor->next_entry && entry_comes_first(cursor->next_entry, next)) {
        cJSON_Delete(cursor->given_entry);
        cursor->given_entry = cursor->next_entry;
        cursor->next_entry = log_reader_next(&cursor->log);
        *event = (struct cast_event){eventlog_time(cursor->given_entry), CAST_LOG_ENTRY, "",
                                     .entry = cursor->given_entry};
        return CAST_GOT_EVENT;
    }
    if (!next && batch->after == CAST_FAILED)
        *err = batch->failure;
    if (!next)
        return batch->after;
    *event = *next;
    if (event->code == CAST_RESIZE && cursor->source->ignores_resizes)
        event->size = cursor->source->header.size;
    cursor->taken++;
    return CAST_GOT_EVENT;
}
