/* A .reel file: the verbs of a script, and those that say what to run and what to make of it. */
#ifndef EXPORT_DEMO_REEL_FILE_H
#define EXPORT_DEMO_REEL_FILE_H

#include "export/demo/demo.h"

bool reel_file_read(struct demo *demo, const char *path, const char *text, struct error *err);

/* The same in two parts, for lines that stand in another file. */
bool reel_file_read_lines(struct demo *demo, const char *path, int first_line, const char *text,
                          struct error *err);
bool reel_file_finish(struct demo *demo, struct error *err);

#endif
