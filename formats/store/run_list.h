/*
 * The runs that the store knows, in the order in which they started.
 *
 * A run's stem is NAME-DATE. Its cast is logs/STEM.cast, or else lies elsewhere, and then
 * names/STEM.cast is a link to it. Functions that return a path leave it to the caller to free.
 */
#ifndef FORMATS_STORE_RUN_LIST_H
#define FORMATS_STORE_RUN_LIST_H

#include "formats/store/store.h"

struct run {
    char name[MAX_NAME + 1];
    struct label started; /* RFC 3339 */
    char *path;           /* "" if it was not recorded to a file */
    char *label;          /* a RECORDING argument that names this run */
    char *link;           /* in names/, if it lies elsewhere; else NULL */
    struct label order;   /* the date that it sorts by: its start, unless the clock stepped back */
};

struct runs {
    struct run *items; /* oldest first */
    size_t count, capacity;
};

/* The date for a run that starts now. It will sort last, even if the clock has stepped back. */
micros store_begin_run(void);

char *store_new_run_path(const char *name, micros date, struct error *err);

/* Links to a run that is recorded outside the store. The path is "" if there is no file. */
void store_link_run(const char *name, micros date, const char *path);

/* Removes its files if they are in the store, and else only the link to them. */
bool store_remove_run(const struct run *run);

/*
 * The run's name, if the file is named as the store's are; else the file name without its ending.
 */
char *store_name_of_file(const char *path);

/* The runs whose files are in the store. */
void store_list(struct runs *runs);

/* The same, newest first, without symbolic links: one could lead out of the store. */
void store_list_own(struct runs *runs);

/* All runs of a name, or for NULL of any; also those that fail run_check. */
void store_list_all(struct runs *runs, const char *name);

/* The same, but only those that can be read. */
void store_list_readable(struct runs *runs, const char *name);

/* Fails, with the cause, if a run that lies elsewhere is gone or has been overwritten. */
bool run_check(const struct run *run, struct error *err);

/*
 * Finds NAME, NAME~N or a stem. Leaves *path NULL if the store has no such name or stem, and fails
 * if it has but the run cannot be read.
 */
bool store_find(const char *word, char **path, struct error *err);

/* Takes over the run's texts. */
void runs_add(struct runs *runs, struct run run);
void runs_free(struct runs *runs);

#endif
