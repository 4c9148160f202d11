/*
 * Passes the events of sessions on to a peer, as notifications. While the peer is behind, only the
 * latest of each kind is kept, and lines of output are only counted.
 */
#ifndef RECORD_RPC_NOTIFICATIONS_H
#define RECORD_RPC_NOTIFICATIONS_H

#include "record/rpc/jsonrpc_peer.h"

#define EVENT_KINDS "output|changed|state|prompt|exited"

/* Takes over the connection, which is NULL if the session has ended; `reply` then says how. */
void notifications_start(struct peer *peer, const char *name, struct client *client,
                         const cJSON *reply);

/* Tells if there was one. */
bool notifications_stop(struct peer *peer, const char *name);

void notifications_send(struct peer *peer);
void notifications_stop_all(struct peer *peer);

#endif
