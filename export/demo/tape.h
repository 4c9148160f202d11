/* A tape, written for vhs, as a demo. */
#ifndef EXPORT_DEMO_TAPE_H
#define EXPORT_DEMO_TAPE_H

#include "export/demo/demo.h"

bool tape_read(struct demo *demo, const char *path, struct error *err);

#endif
