/* A server for any number of sessions, in one single-threaded loop. They outlive it. */
#ifndef RECORD_RPC_RPC_SERVER_H
#define RECORD_RPC_RPC_SERVER_H

#include "record/rpc/jsonrpc_peer.h"

struct serve_plan {
    const struct dialect *dialect;
    enum framing framing;
    const char *socket; /* NULL for stdin and stdout */
    const char *self;   /* this program's argv[0] */
    int stop_fd;        /* the server ends when it becomes readable */
};

/* Until stdin has ended and all is answered; on a socket, until a signal. */
bool serve(const struct serve_plan *plan, struct error *err);

#endif
