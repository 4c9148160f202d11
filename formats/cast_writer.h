/* Formats asciicast v2 and v3 lines into a buffer; the caller does the I/O. */
#ifndef FORMATS_CAST_WRITER_H
#define FORMATS_CAST_WRITER_H

#include "formats/cast.h"

struct cast_writer {
    struct buf *out;
    int version;
    micros previous;
};

/* Appends the header, whose version decides the format. */
void cast_writer_start(struct cast_writer *writer, struct buf *out,
                       const struct cast_header *header);

/* Times count from the start. One that is before the previous event's is moved up to it. */
void cast_writer_event(struct cast_writer *writer, micros time, enum cast_code code,
                       const char *data, size_t length);
void cast_writer_resize(struct cast_writer *writer, micros time, struct size size);

#endif
