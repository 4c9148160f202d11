/* A child process whose output is gathered while the loop goes on. */
#ifndef RECORD_RPC_WORKER_H
#define RECORD_RPC_WORKER_H

#include <sys/types.h>

#include "formats/base/loop.h"
#include "formats/json/json.h"

struct intake {
    int fd; /* -1 at its end */
    struct buf text;
    int64_t to_skip;
    int64_t left_out; /* whole lines from the middle of a text that is too long to keep */
    bool keeps_all;
    struct descriptor pipe;
};

struct worker {
    struct loop *loop;
    pid_t pid; /* 0 once it has ended */
    struct intake output, messages;
    int status;
};

/* Both give NULL and an error if it cannot start. */
struct worker *worker_run(struct loop *loop, const char *const *argv, struct error *err);

/* Its output is what `work` returns, in a copy of this process. */
struct worker *worker_fork(struct loop *loop, cJSON *(*work)(const cJSON *request),
                           const cJSON *request, struct error *err);

bool worker_has_ended(struct worker *worker);

/* Ends it if it still runs. Accepts NULL. */
void worker_free(struct worker *worker);

#endif
