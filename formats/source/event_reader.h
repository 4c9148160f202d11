/*
 * Reads a source as one stream of events. Each cursor has a place of its own.
 *
 * Times are microseconds from the start and never decrease, whatever the format.
 * What is damaged or torn comes as a CAST_FAULT, and reading goes on after it.
 */
#ifndef FORMATS_SOURCE_EVENT_READER_H
#define FORMATS_SOURCE_EVENT_READER_H

#include "formats/source/source.h"

enum cursor_trait {
    CURSOR_WITH_LOG = 1 << 0, /* the event log's entries come too, in order of time; no seeking */
    CURSOR_ALONE = 1 << 1,    /* it runs beside others, so it starts no thread to read ahead */
};

struct cursor;

/* A stream can have only one. */
struct cursor *cursor_open(struct source *source, unsigned traits);

/* Accepts NULL. */
void cursor_close(struct cursor *cursor);

/* The event's data is borrowed until the next call. On CAST_FAILED, err names file and line. */
enum cast_step cursor_next(struct cursor *cursor, struct cast_event *event, struct error *err);

/* Goes to the source's first place, or to an event's `after`. Not in a stream. */
void cursor_seek(struct cursor *cursor, struct place place);

#endif
