/*
 * Edits a recording into a temporary one, which is then exported like any other. It is masked
 * first, as a command that is dropped may be what shows that a value is secret.
 */
#ifndef EXPORT_EDIT_EDIT_H
#define EXPORT_EDIT_EDIT_H

#include "export/options.h"

/*
 * Returns the edited recording's path, or NULL. The positions in `options` become those of that
 * recording, in strings that `owned` gets, and --tidy sets the options that it implies.
 */
const char *edit_recording(const char *which, const struct input_options *input,
                           struct export_options *options, struct words *owned, struct error *err);

#endif
