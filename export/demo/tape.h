/* A tape, written for vhs, as a demo. */
#ifndef EXPORT_DEMO_TAPE_H
#define EXPORT_DEMO_TAPE_H

#include "export/demo/demo.h"

bool tape_read(struct demo *demo, const char *path, const char *text, struct error *err);

/* For a file whose name does not tell: a tape's commands begin with a capital. */
bool text_is_tape(const char *text);

#endif
