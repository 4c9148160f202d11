/* The session's socket and its connections. Nothing here ever waits for a client. */
#ifndef RECORD_RPC_SERVER_H
#define RECORD_RPC_SERVER_H

#include <poll.h>

#include "record/ops/ops.h"

enum { MAX_CONNECTIONS = 200, SERVER_POLL_FDS = MAX_CONNECTIONS + 1 };

struct connection;

struct server {
    struct session *session;
    int listener; /* -1 if the session has no socket */
    struct connection *connections[MAX_CONNECTIONS];
    size_t count;
};

/* Fills fds with what to wait for, and returns how many there are. */
size_t server_list_fds(const struct server *server, struct pollfd *fds);

/* Accepts and reads, as poll's results for those fds allow. */
void server_receive(struct server *server, const struct pollfd *fds);

/* Runs one request of each connection that is free. */
void server_run_requests(struct server *server);

/* Sends replies and drops the connections that are done. Returns whether a request can run now. */
bool server_send(struct server *server);

/* Gives the last replies a moment to get out, then closes everything. */
void server_close(struct server *server);

#endif
