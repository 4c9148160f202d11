/* A session that has ended, rebuilt from its recording so that the same operations answer. */
#ifndef RECORD_RPC_ENDED_H
#define RECORD_RPC_ENDED_H

#include "record/ops/ops.h"

/* The reply; or NULL and err if the store has no run of that name, or the request needs a live one.
 */
cJSON *ended_session_ask(const char *name, const cJSON *request, struct error *err);

#endif
