/* A run's commands, as the objects that docs/formats.md describes under --commands. */
#ifndef REPLAY_QUERY_COMMANDS_H
#define REPLAY_QUERY_COMMANDS_H

#include "replay/analysis/ending_words.h"
#include "replay/query/queries.h"

/* Masked. The caller deletes it. */
cJSON *command_to_json(const struct command *command, const struct recording *recording);

/* Appends that object as a line of the table of commands. */
void command_write_line(struct buf *out, const cJSON *command, int depth,
                        const struct query_request *request);

#endif
