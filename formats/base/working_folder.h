/* Keeps the paths that a document names inside the working directory. */
#ifndef FORMATS_BASE_WORKING_FOLDER_H
#define FORMATS_BASE_WORKING_FOLDER_H

/*
 * The path from the working directory, with links and dots resolved, for the caller to free; NULL
 * if it lies outside. It need not exist.
 */
char *working_folder_locate(const char *path);

#endif
