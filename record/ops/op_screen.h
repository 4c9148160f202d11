/* The operations that look at a session. */
#ifndef RECORD_OPS_OP_SCREEN_H
#define RECORD_OPS_OP_SCREEN_H

#include "record/ops/replies.h"
#include "record/ops/task.h"

bool op_info(struct task *task);
bool op_read(struct task *task);

/* After its reply, the task sends the terminal's output to the caller's stream until cancelled. */
bool op_attach(struct task *task);

bool check_screen_request(const cJSON *request, struct error *err);

/* NULL unless an adapter has named one for the screen as it is. */
const char *task_current_state(const struct task *task);

/* Fails unless the session listens for widgets. */
bool task_check_semantic(struct task *task);

#endif
