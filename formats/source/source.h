/*
 * A recording's file, whatever its format, with the event log beside it. event_reader.h reads it.
 *
 * A source ends where the file ended when it was opened, so every reader gives the same events even
 * if the file grows.
 */
#ifndef FORMATS_SOURCE_SOURCE_H
#define FORMATS_SOURCE_SOURCE_H

#include "formats/source/job_list.h"

struct source_plan {
    const char *path;     /* NULL for stdin */
    const char *timing;   /* of a typescript, or NULL */
    const char *format;   /* one of INPUT_FORMATS, or NULL */
    struct size size;     /* zeroed for the file's own */
    bool resizes_casts;   /* so they may be given a size too */
    const char *job;      /* in a file of several; NULL for the first that failed */
    bool job_is_optional; /* so a file that lacks it is read as if none was named */
    bool is_read_again;   /* so a pipe has to be copied to a temporary file */
    bool unwraps_text;    /* plain text of no given size is read on the widest screen */
    int64_t length;       /* of the part of the file that is read; 0 for all */
};

struct source {
    char *path; /* NULL for stdin */
    char *name;
    char *timing_name; /* NULL unless it was given */
    struct cast_header header;
    const struct source_format *format;
    struct extent extent;               /* of the timing, where that is a file of its own */
    struct extent data[MAX_DATA_FILES]; /* what it times; a descriptor of -1 where absent */
    struct job_list jobs;               /* empty for most files */
    const struct log_job *job;          /* the one that is read, or NULL */
    bool has_known_size;
    bool ignores_resizes; /* it is a cast, on another size than its own */
    struct file_position first;
    bool is_plain_file; /* at its path, and any position in it can be reached at once */

    struct input unread; /* as the header left it, until the first event reader takes it */
    bool has_unread;
    long warned_to; /* the last line warned about */
    int warnings;
    bool has_warned_of_misreading;
};

enum { MAX_WARNINGS = 20 };

/* Reads the header. Close the source even if this fails. */
bool source_open(struct source *source, const struct source_plan *plan, struct error *err);
void source_close(struct source *source);

static inline bool source_is_stream(const struct source *source)
{
    return source->extent.length < 0;
}

/* Plain text that was not declared to be raw, nor given a screen. */
static inline bool source_is_text(const struct source *source)
{
    return source->format == &text_format && !source->has_known_size;
}

static inline bool source_is_log(const struct source *source)
{
    return source->format->traits & FORMAT_IS_LOG;
}

/* For a plain file that grows. Event readers see the new end once they seek. */
void source_measure_again(struct source *source, bool to_whole_line);

/* Warns of a CAST_FAULT, unless an earlier pass has. */
void source_warn(struct source *source, const struct cast_event *fault);

/* Fails if writing to this path would replace the file. */
bool source_check_output(const struct source *source, const char *path, struct error *err);

#endif
