/* The operations that look at a session. */
#ifndef RECORD_OPS_OP_SCREEN_H
#define RECORD_OPS_OP_SCREEN_H

#include "record/ops/ops.h"

bool op_info(const struct call *call);
bool op_read(const struct call *call);
bool op_wait(const struct call *call);
bool op_attach(const struct call *call);

bool check_screen_request(const cJSON *request, struct error *err);
bool check_wait(const cJSON *request, struct error *err);

/* Returns when to call again, or 0 once the caller's wait is over. */
micros waiting_advance(struct session *session, struct caller *caller);

/* Fills in the reply to a wait that is over. */
bool waiting_conclude(const struct call *call);

#endif
