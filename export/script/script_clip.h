/* Writes a demo's script that does a recording's commands again. */
#ifndef EXPORT_SCRIPT_SCRIPT_CLIP_H
#define EXPORT_SCRIPT_SCRIPT_CLIP_H

#include "export/timeline/timeline.h"
#include "formats/base/outfile.h"

/*
 * Sets *count to that of its commands. One that cannot be done again is a comment, and a warning.
 */
bool script_clip_write(const struct timeline *timeline, struct outfile *out, size_t *count,
                       struct error *err);

#endif
