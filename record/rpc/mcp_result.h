/* The result of an MCP tool, bounded in size. */
#ifndef RECORD_RPC_MCP_RESULT_H
#define RECORD_RPC_MCP_RESULT_H

#include "formats/json/json.h"

enum { MAX_RESULT_TEXT = 32000, MAX_RESULT_IMAGE = 3000000 };

/* Zeroed is empty. */
struct mcp_result {
    struct buf text;
    struct buf png;
    bool is_error;
};

/* Frees result's content. Text over the bound loses its middle. */
cJSON *mcp_result_finish(struct mcp_result *result);

#endif
