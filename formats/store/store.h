/*
 * The store's finished and running recordings: logs/NAME-DATE.cast.
 * Functions that return a path leave it to the caller to free.
 */
#ifndef FORMATS_STORE_STORE_H
#define FORMATS_STORE_STORE_H

#include "formats/base/buf.h"
#include "formats/base/units.h"

enum { MAX_NAME = 64 };

struct run {
    char name[MAX_NAME + 1];
    struct label started; /* RFC 3339 */
    char *path;
    char *label; /* by which a tool finds it again */
};

struct runs {
    struct run *items; /* oldest first */
    size_t count, capacity;
};

/* An environment variable, or NULL if it is unset or empty. */
const char *store_setting(const char *name);

bool store_name_is_valid(const char *name);

/* A folder of the store, which need not exist. NULL if the environment names no store. */
char *store_folder(const char *folder);

/* The same, created private if it is missing. */
char *store_make_folder(const char *folder, struct error *err);

char *store_new_run_path(const char *name, micros date, struct error *err);

/* That of the run, if the file is named as the store's are; else the file's without its ending. */
char *store_name_of_file(const char *path);

void store_list(struct runs *runs);

/* Those of a name, with its newest even if that lies elsewhere; for NULL, as store_list. */
void store_list_named(struct runs *runs, const char *name);

/* Takes over the run's texts. */
void runs_add(struct runs *runs, struct run run);
void runs_free(struct runs *runs);

/* The newest run of that name, or of any if name is NULL. NULL if there is none. */
char *store_find(const char *name);

/* The run whose file has this name before its ".cast", or NULL. */
char *store_find_stem(const char *stem);

/*
 * Where the newest run of a name was recorded, if that was not in the store: "" for no file.
 * Noting NULL says that it is in the store again.
 */
void store_note_elsewhere(const char *name, const char *path);
char *store_find_elsewhere(const char *name);

/*
 * A file is live while a recorder holds a lock on it, which no crash can leave
 * behind. These are POSIX locks: the holder must not open the file again.
 */
bool file_mark_live(int fd);
void file_unmark_live(int fd);
bool file_is_live(const char *path);

#endif
