/* After its reply, a connection also gets what happens in the session, as lines with `event`. */
#ifndef RECORD_OPS_OP_SUBSCRIBE_H
#define RECORD_OPS_OP_SUBSCRIBE_H

#include "record/ops/task.h"

bool op_subscribe(struct task *task);

#endif
