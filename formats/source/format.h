/*
 * What a file format has to provide. To add one, write its file, declare it below, and list it in
 * detect.c and in INPUT_FORMATS.
 */
#ifndef FORMATS_SOURCE_FORMAT_H
#define FORMATS_SOURCE_FORMAT_H

#include "formats/base/slice.h"
#include "formats/cast.h"
#include "formats/source/input.h"

/* The events of one record that have not been given yet. Zeroed is empty. */
struct event_queue {
    struct buf packed;
    size_t at;
    struct file_position before; /* the record, with as many parts as were given */
};

/* Reading can resume from a position, given only the header. */
struct reader {
    struct input input;
    struct input
        data[MAX_DATA_FILES];      /* the files that a timing file refers to; zeroed where absent */
    struct file_position position; /* its offsets are not kept up while reading */
    struct event_queue queue;
    const char *name;
    const struct cast_header *header;
    bool is_forced;  /* the user has named the format */
    bool has_screen; /* the user has given a size */
};

enum header_result { HEADER_READ, HEADER_OF_ANOTHER_FORMAT, HEADER_FAILED };

enum format_trait {
    FORMAT_IS_BINARY = 1 << 0,     /* so leading white space counts */
    FORMAT_IS_READ_WHOLE = 1 << 1, /* so an index would save little */
    FORMAT_IS_LOG = 1 << 2,        /* lines that no terminal driver has seen */
    FORMAT_IS_CAST = 1 << 3,
    FORMAT_IS_PLAIN = 1 << 4, /* a log whose events hold many lines, and no times */
};

struct source_format {
    const char *name; /* for --input-format; variants share one */
    const char *unit; /* what a position's `line` counts */
    unsigned traits;

    /*
     * Consumes input only if it recognises the header. Fields that it cannot tell stay as they are.
     */
    enum header_result (*read_header)(struct reader *reader, struct cast_header *header,
                                      struct error *err);

    /* Either this, which sets the event's code and the reader's time and appends the data... */
    enum cast_step (*next)(struct reader *reader, struct cast_event *event, struct buf *data,
                           struct error *err);

    /* ...or this, which gives any number of events through records.h, or ends the position. */
    void (*read_record)(struct reader *reader);

    /*
     * For job_list.c: whether the line names its job, or begins one that has no name. `first` is
     * the first line of the file.
     */
    bool (*find_job)(const char *line, const char *first, struct slice *name);
};

extern const struct source_format asciicast_format, asciicast_v1_format, raw_format, text_format,
    typescript_format, script_timing_format, bsd_script_format, ttyrec_format, sudo_format,
    tlog_format, github_format, gitlab_format, buildkite_format, jenkins_format, travis_format,
    azure_format;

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
