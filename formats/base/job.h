/* A program that is given some text and answers with some, while the loop goes on. */
#ifndef FORMATS_BASE_JOB_H
#define FORMATS_BASE_JOB_H

#include <sys/types.h>

#include "formats/base/write_queue.h"
#include "formats/cli/options.h"

/* Zeroed has not started. */
struct job {
    pid_t pid; /* while it runs */
    struct write_queue input;
    int pipes[2];
    micros deadline;

    struct buf output, errors; /* each cut at 1 MB */
    int status;
};

/*
 * It has a session of its own, so no terminal, and none of the variables in `withheld`, which may
 * be NULL. Sets errno if it cannot start.
 */
bool job_start(struct job *job, const char *const *argv, const char *input,
               const struct words *withheld, micros timeout);

/* Never blocks. Returns when to call again, or 0 once it has exited or its time is up. */
micros job_advance(struct job *job);

/* Starts it, and blocks until it has exited or its time is up. */
bool job_run(struct job *job, const char *const *argv, const char *input, micros timeout);

/* Kills what still runs of it. */
void job_free(struct job *job);

#endif
