/*
 * Temporary files. They are listed here, so that a tool can remove them when it exits or is killed.
 */
#ifndef FORMATS_BASE_TEMP_FILES_H
#define FORMATS_BASE_TEMP_FILES_H

#include <stdio.h>
#include <sys/types.h>

#include "formats/base/error.h"

/* Lists a file that is being written, or takes it off the list. The path is borrowed meanwhile. */
void temp_files_list(const char *path, bool is_unfinished);

/* The same for a child that writes such a file, which is killed before that is removed. */
void temp_files_list_writer(pid_t writer, bool is_running);

/* Safe in a signal handler. */
void temp_files_remove_all(void);

/* "$TMPDIR/ttyreel-XXXXXX"; the caller frees it. */
char *scratch_template(void);

/* A nameless file in $TMPDIR. */
FILE *scratch_file(struct error *err);

/* Each is a cast, and the number after it is that cast's event log. */
enum scratch_name {
    SCRATCH_TAKE = 0,
    SCRATCH_SPLICED = 2,
    SCRATCH_EDITED = 4,
    SCRATCH_REPLACED = 6,
    SCRATCH_NAMES = 8
};

/* A path in a private folder, which lasts as long as the program. NULL if it cannot be made. */
const char *scratch_path(enum scratch_name name, struct error *err);

#endif
