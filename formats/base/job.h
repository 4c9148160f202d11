/*
 * A child process whose output is collected without blocking: another program, or a function in a
 * copy of this process. It has its own session, so no terminal, and can be cancelled at any time.
 */
#ifndef FORMATS_BASE_JOB_H
#define FORMATS_BASE_JOB_H

#include <sys/types.h>

#include "formats/base/loop.h"
#include "formats/base/words.h"
#include "formats/base/write_queue.h"

struct job_plan {
    const char *const *argv;
    /* Runs instead if argv is NULL. Its messages and its error become lines of `errors`. */
    bool (*work)(void *user, FILE *out, struct error *err);
    void *user;
    const char *input;            /* may be NULL */
    const struct words *withheld; /* variables that a program does not inherit; may be NULL */
    micros timeout;               /* 0 for none */
    size_t max_output;            /* reading pauses while `output` is this long; 0 means 1 MB */
    struct loop *loop;            /* is woken when there is output; may be NULL */
    bool cleans_up;               /* so it is cancelled with SIGTERM, and not SIGKILL */
};

/* Zeroed has not started. With a loop, it must not be moved. */
struct job {
    pid_t pid; /* 0 once it has exited */
    int status;
    struct buf output, errors; /* the caller may remove what it has used */
    struct job_plan plan;
    micros deadline;
    struct write_queue input;
    struct job_pipe {
        int fd;
        struct buf *text;
        size_t max;
        struct descriptor descriptor;
    } pipes[2];
};

/* Sets errno if it cannot. */
bool job_start(struct job *job, struct job_plan plan);

/* Never blocks. Returns when to call again, or 0 once it has exited or its time is up. */
micros job_advance(struct job *job);

/* Starts it, and blocks until it has exited or its time is up. */
bool job_run(struct job *job, struct job_plan plan);

/* Does the plan's `work` in this process, with the same results but no limits. */
void job_do_here(struct job *job, struct job_plan plan);

/* Cancels it if it still runs, and leaves it zeroed. */
void job_free(struct job *job);

#endif
