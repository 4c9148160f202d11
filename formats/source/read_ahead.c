#include "formats/source/read_ahead.h"

#include <stdlib.h>

#include "formats/base/thread_pool.h"
#include "formats/source/records.h"

enum { AHEAD_BYTES = 1 << 17, MAX_EVENTS = 2048, WAITING = 4, KEPT_CAPACITY = 1 << 20 };

static enum cast_step read_single(const struct source_format *format, struct reader *reader,
                                  struct cast_event *event, struct buf *data, struct error *err)
{
    struct file_position *position = &reader->position;
    enum cast_step step =
        position->has_ended ? CAST_AT_END : format->next(reader, event, data, err);
    if (step == CAST_AT_END && reader->input.cut_short && !position->has_ended) {
        position->has_ended = true;
        event->line = position->line + 1;
        step = reader_fault(event, data, data->length, INPUT_CUT_SHORT);
    }
    position->offset = input_offset(&reader->input);
    event->after = *position;
    event->time = position->time;
    return step;
}

static enum cast_step read_event(const struct source_format *format, struct reader *reader,
                                 struct cast_event *event, struct buf *data, struct error *err)
{
    enum cast_step step = format->next ? read_single(format, reader, event, data, err)
                                       : records_next(format, reader, event, data);
    if (step != CAST_AT_END || !reader->input.fault)
        return step;
    error_set(err, STATUS_ERROR, "cannot read %s: %s", reader->name, reader->input.fault);
    return CAST_FAILED;
}

void batch_read(struct event_batch *batch, const struct source_format *format,
                struct reader *reader, int64_t bytes)
{
    struct buf *data = &batch->data;
    if (data->capacity > KEPT_CAPACITY)
        buf_free(data);
    batch->count = data->length = 0;
    int64_t end = input_offset(&reader->input) + bytes;
    do {
        batch->events =
            mem_grow(batch->events, &batch->capacity, batch->count + 1, sizeof *batch->events);
        struct cast_event *event = &batch->events[batch->count];
        size_t start = data->length;
        *event = (struct cast_event){0};
        batch->after = read_event(format, reader, event, data, &batch->failure);
        event->length = data->length - start;
        buf_add_char(data, '\0');
        batch->count += batch->after == CAST_GOT_EVENT;
    } while (batch->after == CAST_GOT_EVENT && reader->position.offset < end &&
             batch->count < MAX_EVENTS && (int64_t)data->length < bytes);
    for (size_t i = 0, at = 0; i < batch->count; at += batch->events[i++].length + 1)
        batch->events[i].data = data->data + at;
}

void batch_free(struct event_batch *batch)
{
    free(batch->events);
    buf_free(&batch->data);
}

/* Batch N is in slot N % WAITING while taken <= N < made. */
struct read_ahead {
    const struct source_format *format;
    struct reader *reader;
    struct event_batch slots[WAITING];
    size_t made, taken;
    bool stopping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

/* When all slots are full it sleeps until half are free, as each wake-up slows the reader too. */
static bool wait_for_room(struct read_ahead *ahead)
{
    if (ahead->made - ahead->taken == WAITING)
        while (ahead->made - ahead->taken > WAITING / 2 && !ahead->stopping)
            pthread_cond_wait(&ahead->changed, &ahead->lock);
    return !ahead->stopping;
}

static void *read_on(void *user)
{
    struct read_ahead *ahead = user;
    pthread_mutex_lock(&ahead->lock);
    for (bool more = true; more && wait_for_room(ahead);) {
        struct event_batch *batch = &ahead->slots[ahead->made % WAITING];
        pthread_mutex_unlock(&ahead->lock);
        batch_read(batch, ahead->format, ahead->reader, AHEAD_BYTES);
        more = batch->after == CAST_GOT_EVENT;
        pthread_mutex_lock(&ahead->lock);
        ahead->made++;
        pthread_cond_signal(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

static void release(struct read_ahead *ahead)
{
    for (size_t i = 0; i < WAITING; i++)
        batch_free(&ahead->slots[i]);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead);
}

struct read_ahead *read_ahead_start(const struct source_format *format, struct reader *reader)
{
    struct read_ahead *ahead = mem_alloc(1, sizeof *ahead);
    ahead->format = format;
    ahead->reader = reader;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    if (thread_start(&ahead->thread, read_on, ahead))
        return ahead;
    release(ahead);
    return NULL;
}

void read_ahead_take(struct read_ahead *ahead, struct event_batch *batch)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->taken == ahead->made)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    struct event_batch *slot = &ahead->slots[ahead->taken++ % WAITING];
    const struct event_batch used = *batch;
    *batch = *slot;
    *slot = used;
    bool has_room = ahead->made - ahead->taken <= WAITING / 2;
    pthread_mutex_unlock(&ahead->lock);
    if (has_room)
        pthread_cond_signal(&ahead->changed);
}

void read_ahead_stop(struct read_ahead *ahead)
{
    if (!ahead)
        return;
    pthread_mutex_lock(&ahead->lock);
    ahead->stopping = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    pthread_join(ahead->thread, NULL);
    release(ahead);
}
