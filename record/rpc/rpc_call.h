/*
 * The dispatcher that JSON-RPC, MCP, reel-web and the library share. A call goes to a live session
 * over its socket. Anything that reads a recording runs as a job, so the server never blocks.
 */
#ifndef RECORD_RPC_RPC_CALL_H
#define RECORD_RPC_RPC_CALL_H

#include "formats/base/job.h"
#include "record/ops/ops.h"
#include "record/protocol/client.h"
#include "replay/redact/redactor.h"

enum { MAX_IDLE_CLIENTS = 256 };

struct dispatcher {
    struct loop *loop;
    const char *self; /* this program's argv[0]; the other tools are looked for beside it */
    struct redactor *redactor;
    bool may_block; /* so it reads recordings itself, which is safer than a fork among threads */
    int jobs;
    struct client *idle[MAX_IDLE_CLIENTS]; /* kept for the next call; the oldest first */
    size_t idle_count;
};

void dispatcher_open(struct dispatcher *dispatcher, struct loop *loop, const char *self);
void dispatcher_close(struct dispatcher *dispatcher);

/* Closes a connection that a call has handed over. Accepts NULL. */
void dispatcher_drop_client(struct dispatcher *dispatcher, struct client *client);

/* How the reply holds a job's output. Any reply may also have the job's warnings, as `notes`. */
enum reply_form {
    AS_JSON,  /* as members, or a list; a picture as `png`, in Base64 */
    AS_TEXT,  /* as `text`, with the number of bytes `leftOut` of its middle */
    AS_BYTES, /* not at all: it stays in job.output */
};

/* Zeroed is none. It must not be moved once it has started. */
struct rpc_call {
    const struct op *op;
    cJSON *request;
    enum reply_form form;
    size_t max_output; /* if not 0, a job is stopped there, and its reply is `truncated` */
    cJSON *reply;      /* once it is over */

    bool has_started, has_job;
    struct client *client;
    micros deadline;
    struct job job;
    int64_t to_skip, left_out; /* bytes of the job's output */
};

/* Checks the parameters, which may be NULL. Results are masked unless they say otherwise. */
bool rpc_call_plan(struct rpc_call *call, const struct op *op, const cJSON *params,
                   const char *source, struct error *err);

/* Calls to one session run in order, except that nothing waits for a `wait`. */
bool rpc_call_must_follow(const struct rpc_call *call, const struct rpc_call *earlier);

/* Starts it, if there is room, and moves it on. Returns when to call again at the latest. */
micros rpc_call_advance(struct rpc_call *call, struct dispatcher *dispatcher);

/* Cancels it, if it is not over, and leaves it zeroed. */
void rpc_call_free(struct rpc_call *call, struct dispatcher *dispatcher);

/* rpc_job.c. The first sets the reply if the job cannot start, and the second once it has ended. */
void rpc_job_start(struct rpc_call *call, const struct dispatcher *dispatcher);
micros rpc_job_advance(struct rpc_call *call);

#endif
