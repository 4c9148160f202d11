/* The operations that send input to the command. */
#ifndef RECORD_OPS_OP_INPUT_H
#define RECORD_OPS_OP_INPUT_H

#include "record/ops/task.h"

bool op_send(struct task *task);
bool op_paste(struct task *task);
bool op_type(struct task *task);
bool op_keys(struct task *task);
bool op_mouse(struct task *task);

/* The longest that typing the request's text takes; 0 unless it is a `type`. */
micros longest_typing(const cJSON *request);

bool check_keys(const cJSON *request, struct error *err);
bool check_mouse(const cJSON *request, struct error *err);

#endif
