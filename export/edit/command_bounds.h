/* Finds the bytes at which the prompts around each command begin. */
#ifndef EXPORT_EDIT_COMMAND_BOUNDS_H
#define EXPORT_EDIT_COMMAND_BOUNDS_H

#include "export/edit/command_plan.h"

/* Sets `from`, `prompt` and `to` in each item, which has its command. */
bool command_bounds_find(struct command_plan *plan, struct recording *recording, struct error *err);

#endif
