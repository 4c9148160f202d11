/* Answers about a session that has ended, from its recording. */
#ifndef RECORD_PROTOCOL_ENDED_SESSION_H
#define RECORD_PROTOCOL_ENDED_SESSION_H

#include "record/ops/ops.h"

/* The request has been checked. NULL if there is no such run, or the request needs a live one. */
cJSON *ended_session_ask(const char *name, const cJSON *request, struct error *err);

#endif
