/* The MCP tools that run one of the other programs, so that this one links no picture code. */
#ifndef RECORD_RPC_MCP_PROGRAMS_H
#define RECORD_RPC_MCP_PROGRAMS_H

#include "record/ops/fields.h"
#include "record/rpc/mcp_result.h"

struct program_tool {
    const char *name;
    const char *help;
    const char *program;
    const char *fixed[4]; /* arguments that it always gets */
    /* A field's usage is its option. Without one it is an operand, after "--". */
    const struct field *fields;
};

/* Ends with a zeroed entry. */
extern const struct program_tool program_tools[];

/* The program is looked for beside `self`. The arguments have been checked. */
bool program_tool_run(const struct program_tool *tool, const char *self, const cJSON *arguments,
                      struct mcp_result *result, struct error *err);

#endif
