/* What an asciicast holds, whatever its version. */
#ifndef FORMATS_CAST_H
#define FORMATS_CAST_H

#include "formats/theme.h"

enum { MAX_EVENT_BYTES = 64000000, MAX_DATA_FILES = 3 };

/*
 * Sections are marked in output by OSC 2620;VERB;ARGUMENT. `begin` and `end` take a name; without
 * one, `end` means the innermost. `fail` gives a status to the innermost section or, if none is
 * open, to the last that ended and was not exempted by `spare`. `close` ends all.
 */
#define SECTION_OSC "2620"

#define DEFAULT_SIZE ((struct size){120, 30})

/* A picture's cell at the default font size. */
#define DEFAULT_CELL ((struct pixels){10, 21})

/* The ways in which terminals differ that affect a replay. Zeroed is the default. */
struct terminal_traits {
    struct pixels cell;
    bool has_narrow_emoji; /* U+FE0F widens nothing */
};

/* The header owns its strings; each may be NULL. */
struct cast_header {
    int version; /* 0 for any other format */
    struct size size;
    micros date;       /* since 1970; 0 if unknown */
    micros idle_limit; /* 0 if none */
    char *command, *title, *term, *shell;
    char *cast_error; /* why the recording that it was exported from ends early */
    bool is_export;   /* reel-export wrote it, so it has no event log */
    bool has_theme;
    struct theme theme;
    struct terminal_traits traits;
};

enum cast_code {
    CAST_OUTPUT = 'o',
    CAST_INPUT = 'i',
    CAST_RESIZE = 'r',
    CAST_MARKER = 'm',
    CAST_EXIT = 'x',
    CAST_UNKNOWN = '?',
    CAST_FAULT = '!',     /* something was skipped; the data says what */
    CAST_LOG_ENTRY = 'l', /* from the event log */
};

/* All that is needed to resume reading a file in the middle. */
struct file_position {
    int64_t offset; /* in the content, which for a compressed file is not the file's */
    long line;      /* the last one read */
    micros time;
    double seconds; /* for delays, which are summed before rounding so that they do not drift */
    bool has_ended; /* nothing after the last fault can be used */

    /* What other formats than asciicast carry from one record to the next. */
    int part; /* how many events of the record at the offset have been given */
    int64_t data_offsets[MAX_DATA_FILES];
    micros origin; /* the date at time 0 */
    uint64_t recording_id;
    uint64_t open_blocks; /* a bit for each, set if it is a section; the innermost is lowest */
    int status;
    bool has_origin, has_status, line_is_open, data_has_input, is_past_timing;
};

struct cast_event {
    micros time;
    enum cast_code code;
    const char *data; /* may contain NUL, and has one after it */
    size_t length;
    struct size size; /* of a resize */
    int exit_code;    /* of an exit; -1 if it gives none */
    cJSON *entry;     /* of a log entry; borrowed, but may be changed */
    bool is_logged;   /* the preceding log entry reports the same event */
    long line;
    struct file_position after;
};

enum cast_step { CAST_GOT_EVENT, CAST_AT_END, CAST_FAILED };

/* Fails unless object is the header of version 1, 2 or 3. The size is not checked. */
bool cast_header_from_json(struct cast_header *header, const cJSON *object, struct error *err);

/* As version 2 or 3. */
cJSON *cast_header_to_json(const struct cast_header *header);

void cast_header_copy(struct cast_header *copy, const struct cast_header *header);
void cast_header_free(struct cast_header *header);

/* Formats asciicast v2 and v3 lines into a buffer; the caller does the I/O. */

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
