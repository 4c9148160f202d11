/*
 * Reads asciicast v1, v2 and v3, or raw terminal output, as one stream of events.
 *
 * Times are microseconds from the start and never decrease, whatever the
 * file's version. Damaged lines and a torn tail are skipped with a warning.
 * Only v1, being one JSON document, is held in memory whole.
 */
#ifndef FORMATS_SOURCE_CAST_READER_H
#define FORMATS_SOURCE_CAST_READER_H

#include "formats/cast.h"

struct cast_reader;

enum cast_step { CAST_GOT_EVENT, CAST_AT_END, CAST_FAILED };

/* What the readers of one file share, so that a second pass repeats no warning. */
struct cast_source {
    const char *name;
    bool raw;
    struct size raw_size;
    long warned_to; /* the last line warned about */
    int warnings;
};

/* Takes over fd and reads the header. On failure, fills err and returns NULL. */
struct cast_reader *cast_reader_open(int fd, struct cast_source *source, struct error *err);

const struct cast_header *cast_reader_header(const struct cast_reader *reader);

/* The event's data is borrowed until the next call. On CAST_FAILED, err names file and line. */
enum cast_step cast_reader_next(struct cast_reader *reader, struct cast_event *event,
                                struct error *err);

/* Accepts NULL. */
void cast_reader_close(struct cast_reader *reader);

#endif
