/* GitLab's "section_start:SECONDS:NAME[OPTIONS]" and "section_end:SECONDS:NAME". */
#ifndef FORMATS_SOURCE_SECTION_LINE_H
#define FORMATS_SOURCE_SECTION_LINE_H

#include <stddef.h>

#include "formats/base/units.h"

/* It points into the text. */
struct section_line {
    bool begins;
    micros date;
    const char *name;
    size_t name_length;
    const char *end;
};

/* Whether the text begins with one. */
bool section_line_parse(const char *text, struct section_line *line);

#endif
