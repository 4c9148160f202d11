/*
 * One client of JSON-RPC 2.0: its requests, which run side by side, their batches and their
 * cancellation. A dialect decides what the methods mean.
 */
#ifndef RECORD_RPC_JSONRPC_PEER_H
#define RECORD_RPC_JSONRPC_PEER_H

#include "record/rpc/rpc_call.h"

enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_SUCH_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_FAILED = -32000,
    RPC_CANCELLED = -32800, /* as in the Language Server Protocol */
};

struct jsonrpc_request {
    struct peer *peer;
    struct jsonrpc_batch *batch;
    cJSON *id; /* NULL for a notification, and once it is answered */
    struct rpc_call call;
    bool is_over;
    bool is_stateless;  /* these two are for the dialect */
    cJSON *start_reply; /* is freed with the request */
    struct jsonrpc_request *next;
};

struct dialect {
    /* Either answers the request, or plans its call. */
    void (*begin)(struct jsonrpc_request *incoming, const char *method, const cJSON *params);

    /* Now that the call has its reply, answers or plans another. */
    void (*conclude)(struct jsonrpc_request *incoming);

    /* Optional: for every turn, and for the end. */
    void (*each_turn)(struct peer *peer);
    void (*close)(struct peer *peer);
    bool wants_whole_ids;
};

/* It must not be moved. */
struct peer {
    const struct dialect *dialect;
    struct dispatcher *dispatcher;
    int input;
    struct frame_reader in;
    struct write_queue out;
    struct descriptor reading, writing;
    struct jsonrpc_request *requests, **last_request;
    size_t request_count;
    bool has_hung_up, refuses_batches;
    void *user; /* the dialect's */
};

/* Takes over `out`. The input is the same descriptor, or one that stays open. */
void peer_open(struct peer *peer, const struct dialect *dialect, struct dispatcher *dispatcher,
               enum framing framing, int input, struct write_queue out);

/* Cancels what is under way. */
void peer_close(struct peer *peer);

/* Returns when to call again at the latest. */
micros peer_advance(struct peer *peer);

/* It has gone; or it has nothing more to ask, and all of its answers. */
bool peer_is_done(const struct peer *peer);

/* It is far behind in reading. */
bool peer_is_congested(const struct peer *peer);

/* These take over the value. `data` may be NULL. */
void peer_notify(struct peer *peer, const char *method, cJSON *params);
void request_answer(struct jsonrpc_request *incoming, cJSON *result);
void request_refuse(struct jsonrpc_request *incoming, int code, const char *message, cJSON *data);

/* Stops the call with that id, if there is one. Unless `silently`, that is its answer. */
void peer_cancel(struct peer *peer, const cJSON *id, bool silently);

#endif
