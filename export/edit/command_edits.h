/*
 * Copies a recording without some commands, and with others typed anew. Line editors move the
 * cursor only from where it is, so what follows a dropped command moves up by itself.
 */
#ifndef EXPORT_EDIT_COMMAND_EDITS_H
#define EXPORT_EDIT_COMMAND_EDITS_H

#include "export/edit/edit_options.h"
#include "export/edit/time_shifts.h"
#include "replay/excerpt.h"

/* How the copy relates to the original. */
struct edited_commands {
    struct time_shifts shifts;
    size_t *numbers; /* of each command in the copy, or 0 */
    size_t command_count;
    micros poster;        /* of its most telling screen; NEVER if that is the last */
    bool may_end_in_exit; /* a shell that was left without a command */
};

/* Returns the copy's path, or NULL. The excerpt is of a whole recording. */
const char *command_edits_write(struct edited_commands *edited, struct excerpt *excerpt,
                                const struct edit_options *options, struct error *err);

/* Also after a failure. */
void edited_commands_free(struct edited_commands *edited);

#endif
