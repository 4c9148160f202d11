/*
 * Passes the events of sessions on to a peer, as notifications. While the peer is behind, only the
 * latest of each kind is kept, and lines of output are just counted.
 */
#ifndef RECORD_RPC_NOTIFICATIONS_H
#define RECORD_RPC_NOTIFICATIONS_H

#include "record/rpc/jsonrpc_peer.h"

#define EVENT_KINDS "output|changed|state|prompt|exited"

/* Takes over the connection, which is NULL if the session has ended; `reply` then says how. */
void relay_start(struct peer *peer, const char *name, struct client *client, const cJSON *reply);

/* Tells if there was one. */
bool relay_stop(struct peer *peer, const char *name);

void relays_keep_up(struct peer *peer);
void relays_stop(struct peer *peer);

#endif
