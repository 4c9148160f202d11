/* What the store knows of a run without replaying it. */
#ifndef REPLAY_QUERY_RUNS_H
#define REPLAY_QUERY_RUNS_H

#include "formats/store/run_list.h"
#include "replay/redact/redactor.h"

/*
 * As --list has it, for the caller to delete. The redactor, which masks the command, may be NULL.
 */
cJSON *run_to_json(const struct run *run, struct redactor *redactor);

#endif
