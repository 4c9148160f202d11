/* The file of output that `script` writes, between a first and a last line of its own. */
#ifndef FORMATS_SOURCE_TYPESCRIPT_H
#define FORMATS_SOURCE_TYPESCRIPT_H

#include "formats/source/format.h"

/* Takes the first line from `data`, if it is script's own, and notes what it says. */
bool typescript_take_header(struct reader *reader, struct input *data, struct cast_header *header);

/* Whether nothing is left of `data` but script's last line. */
bool typescript_is_at_end(struct input *data);

/* Gives some of what is left of `data`, or the end. */
void typescript_give_some(struct reader *reader, struct input *data);

#endif
