/*
 * Reads a source as one stream of events. Each reader has its own position.
 *
 * Times are microseconds from the start and never decrease, whatever the format. Damage comes as a
 * CAST_FAULT, and reading goes on after it.
 */
#ifndef FORMATS_SOURCE_EVENT_READER_H
#define FORMATS_SOURCE_EVENT_READER_H

#include "formats/source/source.h"

enum event_reader_flag {
    READ_WITH_LOG = 1 << 0, /* the event log's entries come too, in order of time; no seeking */
    READ_WITHOUT_THREAD = 1 << 1, /* it runs beside others, so it starts no thread to read ahead */
};

struct event_reader;

/* A pipe can have only one reader. */
struct event_reader *event_reader_open(struct source *source, unsigned traits);

/* Accepts NULL. */
void event_reader_close(struct event_reader *events);

/* The event's data is borrowed until the next call. On CAST_FAILED, err names file and line. */
enum cast_step event_reader_next(struct event_reader *events, struct cast_event *event,
                                 struct error *err);

/* Goes to the source's first position, or to an event's `after`. Not in a stream. */
void event_reader_seek(struct event_reader *events, struct file_position position);

#endif
