/* The operations on a session's size, its recording and its life. */
#ifndef RECORD_OPS_OP_CONTROL_H
#define RECORD_OPS_OP_CONTROL_H

#include "record/ops/task.h"

bool op_resize(struct task *task);
bool op_mark(struct task *task);
bool op_pause(struct task *task);
bool op_resume(struct task *task);
bool op_kill(struct task *task);
bool op_auto(struct task *task);
bool check_auto(const cJSON *request, struct error *err);
bool op_sleep(struct task *task);

bool check_resize(const cJSON *request, struct error *err);

bool op_log(struct task *task);
bool check_log(const cJSON *request, struct error *err);
bool check_start(const cJSON *request, struct error *err);

#endif
