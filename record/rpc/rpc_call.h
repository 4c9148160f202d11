/* One operation that a server carries out for a client, without ever making it wait. */
#ifndef RECORD_RPC_RPC_CALL_H
#define RECORD_RPC_RPC_CALL_H

#include "record/ops/ops.h"
#include "record/protocol/session_connection.h"
#include "record/rpc/worker.h"
#include "replay/redact/redactor.h"

/* What errands share. */
struct dispatcher {
    const char *self; /* this program's argv[0] */
    struct links links;
    struct redactor *redactor;
    int workers;
};

/* Zeroed is none. */
struct rpc_call {
    const struct op *op;
    cJSON *request;
    bool as_text, has_started;
    struct link *link;
    struct worker *worker;
    micros deadline;
    cJSON *reply; /* once it is over */
};

/* Checks the parameters, which may be NULL. Results are masked unless they say otherwise. */
bool rpc_call_plan(struct rpc_call *call, const struct op *op, const cJSON *params,
                   const char *source, struct error *err);

/* What is asked of one session happens in order, but a wait holds nothing up. */
bool rpc_call_must_follow(const struct rpc_call *call, const struct rpc_call *earlier);

/* Starts it, if there is room, and moves it on. Returns when to call again at the latest. */
micros rpc_call_advance(struct rpc_call *call, struct dispatcher *dispatcher);

/* Cancels it, if it is not over. */
void rpc_call_free(struct rpc_call *call, struct dispatcher *dispatcher);

#endif
