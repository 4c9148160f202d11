/*
 * The store's folders, the names that runs may have, and the lock that marks a file as live.
 * Functions that return a path leave it to the caller to free.
 */
#ifndef FORMATS_STORE_STORE_H
#define FORMATS_STORE_STORE_H

#include "formats/base/buf.h"
#include "formats/base/units.h"

enum { MAX_NAME = 64 };

/* An environment variable, or NULL if it is unset or empty. */
const char *store_setting(const char *name);

bool store_name_is_valid(const char *name);

struct session_name {
    char text[MAX_NAME + 1];
};

/* The text if it is valid. Else a name like it, which other texts do not give. */
struct session_name store_make_name(const char *text);

/* A folder of the store, which need not exist. NULL if the environment names no store. */
char *store_folder(const char *folder);

/* The same, created private if it is missing. */
char *store_make_folder(const char *folder, struct error *err);

/*
 * A file is live while a recorder holds a lock on it, which no crash can leave
 * behind. These are POSIX locks: the holder must not open the file again.
 */
bool file_mark_live(int fd);
void file_unmark_live(int fd);
bool file_is_live(const char *path);

#endif
