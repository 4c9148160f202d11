/* A program that is given some text and answers with some, while the loop goes on. */
#ifndef FORMATS_BASE_JOB_H
#define FORMATS_BASE_JOB_H

#include <sys/types.h>

#include "formats/base/write_queue.h"
#include "formats/cli/options.h"

/* Zeroed has not started. */
struct helper {
    pid_t pid; /* while it runs */
    struct outlet input;
    int pipes[2];
    micros deadline;

    struct buf output, errors; /* each cut at 1 MB */
    int status;
};

/*
 * It has a session of its own, so no terminal, and none of the variables in `withheld`, which may
 * be NULL. Sets errno if it cannot start.
 */
bool helper_start(struct helper *helper, const char *const *argv, const char *input,
                  const struct words *withheld, micros patience);

/* Never blocks. Returns when to call again, or 0 once it has exited or its time is up. */
micros helper_advance(struct helper *helper);

/* Starts it, and blocks until it has exited or its time is up. */
bool helper_run(struct helper *helper, const char *const *argv, const char *input, micros patience);

/* Kills what still runs of it. */
void helper_free(struct helper *helper);

#endif
