/* A run's commands, as the objects that docs/formats.md describes under --commands. */
#ifndef REPLAY_QUERY_COMMANDS_H
#define REPLAY_QUERY_COMMANDS_H

#include "replay/excerpt.h"

/* Masked. The caller deletes it. */
cJSON *command_to_json(const struct command *command, const struct recording *recording);

struct commands_plan {
    void (*read)(void *user, const struct command *command);
    void (*pause)(void *user); /* all has been given that there is so far */
    void *user;
};

/*
 * Gives those that begin in the excerpt's range: in order, or if it is followed as they end.
 * If the recording has none, err has STATUS_NO_MATCH.
 */
bool query_commands(struct excerpt *excerpt, const struct commands_plan *plan, struct error *err);

#endif
