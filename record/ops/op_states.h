/* The operations of a session's adapter. */
#ifndef RECORD_OPS_OP_STATES_H
#define RECORD_OPS_OP_STATES_H

#include "record/ops/task.h"

bool op_state(struct task *task);

/* Runs the requests that an intent stands for, and replies as the last of them does. */
bool op_do(struct task *task);

/* Fails if the session has no adapter, or that has failed on the screen as it is. */
bool task_check_adapter(struct task *task);

#endif
