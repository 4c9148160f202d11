/* Masks the parts of a live session's reply as its request asks. Failures go to task->err. */
#ifndef RECORD_OPS_MASKING_H
#define RECORD_OPS_MASKING_H

#include "record/ops/task.h"

/* Leaves *reader NULL if nothing is to be masked. */
bool task_open_redactor(struct task *task, struct redactor **reader);

bool task_mask_json(struct task *task, cJSON *object);

/* Each of the lines has its newline. */
bool task_mask_lines(struct task *task, struct buf *lines);

#endif
