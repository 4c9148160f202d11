/* Clicks, drags and the wheel. */
#ifndef RECORD_OPS_OP_MOUSE_H
#define RECORD_OPS_OP_MOUSE_H

#include "record/ops/task.h"

bool op_mouse(struct task *task);
bool check_mouse(const cJSON *request, struct error *err);

#endif
