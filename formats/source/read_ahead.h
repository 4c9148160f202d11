/* Events that were read in one go, and reading them ahead on another thread. */
#ifndef FORMATS_SOURCE_READ_AHEAD_H
#define FORMATS_SOURCE_READ_AHEAD_H

#include "formats/source/format.h"

/* Zeroed is empty. */
struct event_batch {
    struct cast_event *events;
    size_t count, capacity;
    struct buf data;
    enum cast_step after; /* what follows the last event */
    struct error failure;
};

/* Replaces the events with the next ones: at least one, and about `bytes` of the file. */
void batch_read(struct event_batch *batch, const struct source_format *format,
                struct reader *reader, int64_t bytes);
void batch_free(struct event_batch *batch);

struct read_ahead;

/* The reader is the thread's until it is stopped. NULL if there is no thread to be had. */
struct read_ahead *read_ahead_start(const struct source_format *format, struct reader *reader);

/* Exchanges a used batch for the next one. Not after one that ends the file. */
void read_ahead_take(struct read_ahead *ahead, struct event_batch *batch);

/* Accepts NULL. The reader is then at some position past the last batch taken. */
void read_ahead_stop(struct read_ahead *ahead);

#endif
