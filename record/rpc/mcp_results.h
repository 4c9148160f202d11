/* An operation's reply as the result of an MCP tool: worded for a model, and bounded in size. */
#ifndef RECORD_RPC_MCP_RESULTS_H
#define RECORD_RPC_MCP_RESULTS_H

#include "record/ops/ops.h"

/* The request may be NULL if the reply is a failure. */
cJSON *mcp_result(const struct op *op, const cJSON *request, const cJSON *reply);

#endif
