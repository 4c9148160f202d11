/* What a file format has to provide. Each is one file of this folder, and one line in source.c. */
#ifndef FORMATS_SOURCE_FORMAT_H
#define FORMATS_SOURCE_FORMAT_H

#include "formats/cast.h"
#include "formats/source/input.h"

/* Reading can go on from a place with nothing but the header besides. */
struct reader {
    struct input input;
    struct place place; /* its offset is not kept up while reading */
    const char *name;
    const struct cast_header *header;
};

enum header_result { HEADER_READ, HEADER_OF_ANOTHER_FORMAT, HEADER_FAILED };

struct source_format {
    /* Takes nothing from the input unless it reads a header. NULL if only the user can tell. */
    enum header_result (*read_header)(struct reader *reader, struct cast_header *header,
                                      struct error *err);

    /* Sets the event's code and the reader's time, and appends the event's data. */
    enum cast_step (*next)(struct reader *reader, struct cast_event *event, struct buf *data,
                           struct error *err);

    const char *unit;   /* what a place's `line` counts */
    bool is_read_whole; /* so an index would save little */
};

extern const struct source_format asciicast_format, asciicast_v1_format, raw_format;

/* For `next`: makes the event a fault, in place of whatever data was appended after `start`. */
static inline enum cast_step reader_fault(struct cast_event *event, struct buf *data, size_t start,
                                          const char *what)
{
    event->code = CAST_FAULT;
    data->length = start;
    buf_add_string(data, what);
    return CAST_GOT_EVENT;
}

#endif
