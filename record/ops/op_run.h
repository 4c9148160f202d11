/* Runs a line in a shell that marks its commands, and replies with its output and status. */
#ifndef RECORD_OPS_OP_RUN_H
#define RECORD_OPS_OP_RUN_H

#include "record/ops/task.h"

bool op_run(struct task *task);
bool check_run(const cJSON *request, struct error *err);

#endif
