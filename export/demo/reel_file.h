/* A .reel file: the verbs of a script, and those that say what to run and what to make of it. */
#ifndef EXPORT_DEMO_REEL_FILE_H
#define EXPORT_DEMO_REEL_FILE_H

#include "export/demo/demo.h"

bool reel_file_read(struct demo *demo, const char *path, struct error *err);

#endif
