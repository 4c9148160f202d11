/* The operations as MCP lists them. An agent pays for every word, in every conversation. */
#ifndef RECORD_RPC_MCP_TOOLS_H
#define RECORD_RPC_MCP_TOOLS_H

#include "record/ops/ops.h"

/* The "tools" of a tools/list result. */
cJSON *mcp_list_tools(void);

/* NULL if there is none, or name is NULL. */
const struct op *mcp_tool_named(const char *name);

#endif
