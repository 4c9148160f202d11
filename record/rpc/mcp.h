/* A Model Context Protocol server: JSON-RPC on stdin and stdout, one request at a time. */
#ifndef RECORD_RPC_MCP_H
#define RECORD_RPC_MCP_H

/* Serves until stdin ends. `self` is this program's argv[0]. */
void mcp_serve(const char *self);

#endif
