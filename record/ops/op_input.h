/* The operations that send input to the command. */
#ifndef RECORD_OPS_OP_INPUT_H
#define RECORD_OPS_OP_INPUT_H

#include "record/ops/ops.h"

bool op_send(const struct call *call);
bool op_paste(const struct call *call);
bool op_type(const struct call *call);
bool op_keys(const struct call *call);
bool op_mouse(const struct call *call);

bool check_keys(const cJSON *request, struct error *err);
bool check_mouse(const cJSON *request, struct error *err);

/* Types what is due. Returns when the next key is, or 0 after the last. */
micros typing_advance(struct session *session, struct caller *caller);

#endif
