/* Which format a file is in. */
#ifndef FORMATS_SOURCE_DETECT_H
#define FORMATS_SOURCE_DETECT_H

#include "formats/source/format.h"

#define INPUT_FORMATS                                                                              \
    "asciicast|script|ttyrec|sudo|tlog|github|gitlab|buildkite|jenkins|travis|azure|raw"

/* Makes a new input read UTF-16, and lines that end in CR alone. `name` is as for detect_format. */
void detect_encoding(struct input *input, const char *path, const char *name, bool has_screen);

/* Reads the header. `name` is one of INPUT_FORMATS, or NULL to go by the file. NULL on failure. */
const struct source_format *detect_format(struct reader *reader, const char *name,
                                          struct cast_header *header, struct error *err);

#endif
