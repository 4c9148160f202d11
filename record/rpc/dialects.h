/* What a server's methods can be. Both take their operations from the one table. */
#ifndef RECORD_RPC_DIALECTS_H
#define RECORD_RPC_DIALECTS_H

#include "record/rpc/jsonrpc_peer.h"

/* session.OP, and notifications. */
extern const struct dialect session_dialect;

/* The Model Context Protocol, with and without its handshake. */
extern const struct dialect mcp_dialect;

#endif
