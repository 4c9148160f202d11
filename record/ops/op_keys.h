/* Keys by name. */
#ifndef RECORD_OPS_OP_KEYS_H
#define RECORD_OPS_OP_KEYS_H

#include "record/ops/task.h"

bool op_keys(struct task *task);
bool check_keys(const cJSON *request, struct error *err);

/* The longest that the delays between the request's keys take; 0 unless it is a `keys`. */
micros longest_pressing(const cJSON *request);

#endif
