/* The MCP server's tools: the session operations, and the other programs run as children. */
#ifndef RECORD_RPC_MCP_TOOLS_H
#define RECORD_RPC_MCP_TOOLS_H

#include "formats/json/json.h"

/* The "tools" of a tools/list result. */
cJSON *mcp_list_tools(void);

/* A tools/call result, or NULL if there is no such tool. `self` is this program's argv[0]. */
cJSON *mcp_call_tool(const char *self, const char *name, const cJSON *arguments);

#endif
