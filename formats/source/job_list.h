/*
 * The jobs of a file that has several: a zip of logs, the output of `gh run view --log`, and the
 * sessions of `script -a` or of tlog. Each can be read as if it were a file of its own.
 */
#ifndef FORMATS_SOURCE_JOB_LIST_H
#define FORMATS_SOURCE_JOB_LIST_H

#include "formats/source/format.h"

struct log_job {
    char *name;
    struct extent extent;
    int64_t offset; /* of its beginning in the content */
    long lines_before;
};

/* Zeroed is empty. */
struct job_list {
    struct log_job *items;
    size_t count, capacity;
    const char *noun; /* "job" or "session" */
    bool can_fail;    /* else reading them would tell no outcome */
    struct zip_member *members;
};

/*
 * Whether the content is of such a kind. It takes nothing. `format` is the user's choice or NULL.
 */
bool job_list_applies(struct input *input, const char *format);

/* Reads all of such an input, which must not be a stream. A zip must not be converted either. */
bool job_list_read(struct job_list *jobs, struct input *input, struct error *err);

/* By its name in any case, or its number from 1. NULL if there is none. */
const struct log_job *job_list_find(const struct job_list *jobs, const char *name);

/* Appends the first names, with commas between them. */
void job_list_write_names(const struct job_list *jobs, struct buf *out);

void job_list_free(struct job_list *jobs);

#endif
