/* `send` with `cred`: types a credential, but only at a prompt that hides it. */
#ifndef RECORD_OPS_OP_CREDENTIAL_H
#define RECORD_OPS_OP_CREDENTIAL_H

#include "record/ops/task.h"

bool op_send_credential(struct task *task);

#endif
