/* Which format a file is in. */
#ifndef FORMATS_SOURCE_DETECT_H
#define FORMATS_SOURCE_DETECT_H

#include "formats/source/format.h"

#define INPUT_FORMATS "asciicast|script|ttyrec|sudo|tlog|github|gitlab|buildkite|jenkins|raw"

/* Reads the header. `name` is one of INPUT_FORMATS, or NULL to go by the file. NULL on failure. */
const struct source_format *detect_format(struct reader *reader, const char *name,
                                          struct cast_header *header, struct error *err);

#endif
