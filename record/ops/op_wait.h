/* A wait on a live session. */
#ifndef RECORD_OPS_OP_WAIT_H
#define RECORD_OPS_OP_WAIT_H

#include "record/ops/task.h"

bool op_wait(struct task *task);
bool check_wait(const cJSON *request, struct error *err);

#endif
