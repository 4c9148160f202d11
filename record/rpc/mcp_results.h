/* An operation's reply as the result of an MCP tool: worded for a model, and bounded in size. */
#ifndef RECORD_RPC_MCP_RESULTS_H
#define RECORD_RPC_MCP_RESULTS_H

#include "record/ops/ops.h"

/* The request may be NULL if the reply is a failure. */
cJSON *mcp_result(const struct op *op, const cJSON *request, const cJSON *reply);

/* The name, and then as a part of its own the screen of the wait that followed. */
cJSON *mcp_result_of_start(const cJSON *started, const cJSON *waited);

#endif
