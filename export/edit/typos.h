/* Tells a mistyped command from one that failed for a reason worth showing. */
#ifndef EXPORT_EDIT_TYPOS_H
#define EXPORT_EDIT_TYPOS_H

#include "replay/excerpt.h"

/*
 * It is one if its program or subcommand is unknown, is not used again and is not how the
 * session ends; or if its output complains of a word, and a command that follows is nearly the
 * same.
 */
bool command_is_mistyped(struct excerpt *excerpt, const struct commands *commands,
                         const struct command *command);

#endif
