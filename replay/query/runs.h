/* What the store knows of a run without replaying it. */
#ifndef REPLAY_QUERY_RUNS_H
#define REPLAY_QUERY_RUNS_H

#include "formats/store/run_list.h"

struct run_summary {
    micros duration; /* -1 if the cast cannot be read */
    int64_t bytes;
    int exit_code; /* -1 if unknown */
    bool live;
    char *command; /* may be NULL; the caller frees it */
};

struct run_summary query_run(const struct run *run);

#endif
