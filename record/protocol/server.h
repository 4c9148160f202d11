/* The session's socket and its connections. Nothing here ever waits for a client. */
#ifndef RECORD_PROTOCOL_SERVER_H
#define RECORD_PROTOCOL_SERVER_H

#include "record/ops/ops.h"

enum { MAX_CONNECTIONS = 200 };

struct connection;

struct server {
    struct tasks *tasks;
    struct loop *loop;
    int listener; /* -1 if the session has no socket */
    struct connection *connections[MAX_CONNECTIONS];
    size_t count;
    struct descriptor listening;
    struct loop_hook running, sending;
};

/* Joins the loop. */
void server_start(struct server *server, struct loop *loop, struct tasks *tasks);

/* Gives the last replies a moment to get out, then closes everything. */
void server_close(struct server *server);

#endif
