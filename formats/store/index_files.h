/*
 * The files under index/ in the store, as far as the store has to know them: each begins
 * with the path of its recording and a NUL. They are a cache, and any may be removed.
 */
#ifndef FORMATS_STORE_INDEX_FILES_H
#define FORMATS_STORE_INDEX_FILES_H

#include "formats/base/buf.h"
#include "formats/base/units.h"

/* What a file's name ends in until it is complete. */
#define INDEX_UNFINISHED ".part-"

struct index_file {
    char *path;
    char *recording;
    int64_t bytes;
    micros used; /* since 1970 */
};

struct index_files {
    struct index_file *items; /* least recently used first */
    size_t count;
};

/* Lists those in a folder, which may be NULL. Removes any whose recording is gone. */
void index_files_list(struct index_files *files, const char *folder);
void index_files_free(struct index_files *files);

#endif
