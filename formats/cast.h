/* What an asciicast holds, whatever its version. */
#ifndef FORMATS_CAST_H
#define FORMATS_CAST_H

#include "formats/outcome.h"
#include "formats/theme.h"

enum { MAX_EVENT_BYTES = 64000000, MAX_DATA_FILES = 3 };

/*
 * Sections are marked in output by OSC 2620;VERB;ARGUMENT.
 *
 * begin;NAME    begins one inside those that are open
 * branch;NAME   the same, but beside an open branch
 * end;NAME      ends that one, or without a name the innermost
 * spare;        exempts the innermost from a later result
 * result;STATUS;OUTCOME;NAME
 *               is that of the named one; else of the innermost; else of the last that failed
 * without a status; else of the last that ended. Any field may be empty. fail;STATUS   is a result
 * too close;OUTCOME ends all, and gives the outcome of the job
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

/* What the reader of a CI log knows of the job so far. */
struct job_progress {
    enum outcome outcome;
    uint64_t step_id; /* a hash of the timer around the step; else 0 */
    int parallel_depth, open_branches;
    bool in_step;
    bool step_is_script;  /* so it fails only by its status, and not by printing an error */
    bool step_has_header; /* as the runner writes one, so that a group without is not a step */
    bool has_real_steps;  /* so that other groups are not taken for steps */
    bool in_result;       /* a line of the runner's goes on, as the command in it has several */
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
    struct job_progress job;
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
    long line;        /* of the file; the first, if it has several */
    struct file_position after;
};

enum cast_step { CAST_GOT_EVENT, CAST_AT_END, CAST_FAILED };

/* Fails unless object is the header of version 1, 2 or 3. The size is not checked. */
bool cast_header_from_json(struct cast_header *header, const cJSON *object, struct error *err);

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
