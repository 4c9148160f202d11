/* Finds the moment that a POS names. */
#ifndef REPLAY_POSITION_H
#define REPLAY_POSITION_H

#include "formats/base/error.h"
#include "formats/base/units.h"
#include "replay/analysis/commands.h"
#include "replay/player.h"
#include "replay/position_syntax.h"

/* Whether finding it takes a pass of its own. True for an invalid text, false for NULL. */
bool position_needs_pass(const char *text);

/* Searches from `after` on. If there is no such moment, err has STATUS_NO_MATCH. */
bool position_find(struct recording *recording, const char *text, struct moment after,
                   struct moment *moment, struct error *err);

/* Call once the recording has been played. The texts of its positions must still be there. */
void position_warn_if_past_end(const struct recording *recording);

/* With the time of the last event. */
bool position_find_end(struct recording *recording, struct moment *moment, struct error *err);

/* The command, whose texts the caller frees, and the range from when it was entered to its end. */
bool command_find(struct recording *recording, const char *choice, struct command *command,
                  struct range *range, struct error *err);

/*
 * The block of the first cause, as if it were a command's output, and a moment at which it shows.
 * If asked for, the headline is as masked players show it, or NULL if the output has none; the
 * caller frees it.
 */
bool cause_find(struct recording *recording, struct command *block, struct moment *shown,
                char **headline, struct error *err);

/* A NULL from is before everything; a NULL to is the end. */
bool range_find(struct recording *recording, const char *from, const char *to, struct range *range,
                struct error *err);

#endif
