/* Paths as text: nothing here looks at a file. */
#ifndef FORMATS_BASE_PATHS_H
#define FORMATS_BASE_PATHS_H

#include <stdbool.h>

/* What follows the last slash, or all of it. */
const char *path_file_name(const char *path);

/* Whether what follows its last dot is one of "png|svg", in any case. */
bool path_has_ending(const char *path, const char *endings);

/* `name` in the folder that `path` lies in, unless it is absolute. The caller frees it. */
char *path_beside(const char *path, const char *name);

#endif
