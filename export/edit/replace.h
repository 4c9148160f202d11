/*
 * Copies a recording with text replaced. Programs place their cursor by the lengths of what they
 * printed, so the copy is painted from the original's screens, and not made of its output.
 */
#ifndef EXPORT_EDIT_REPLACE_H
#define EXPORT_EDIT_REPLACE_H

#include "replay/excerpt.h"

/* Returns the copy's path, or NULL. The excerpt is of a whole recording, and times stay. */
const char *replace_write(struct excerpt *excerpt, const struct words *pairs, struct error *err);

#endif
