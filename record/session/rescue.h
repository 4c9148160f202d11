/* Saves a recording whose files the command has removed, as `git clean` does. */
#ifndef RECORD_SESSION_RESCUE_H
#define RECORD_SESSION_RESCUE_H

#include "record/session/run_files.h"

/*
 * For finished files that -o named. Copies them from their open descriptors to their paths, or
 * into the store under `name` if those are taken or their folder is gone, and reports that.
 */
void rescue_removed_files(const struct run_files *files, const char *name);

#endif
