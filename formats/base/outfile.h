/*
 * An output file that appears whole or not at all. It is written under a
 * temporary name, which an error, exit() or a fatal signal removes. Output for
 * "-", a pipe or a device is copied there on commit.
 */
#ifndef FORMATS_BASE_OUTFILE_H
#define FORMATS_BASE_OUTFILE_H

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include "formats/base/error.h"

struct outfile {
    FILE *file;
    const char *name; /* as the user gave it */
    char *temporary;
    char *target; /* what the rename replaces; NULL when the content is copied */
    mode_t mode;
    bool keeps_existing; /* set it to make a commit fail if the file has appeared meanwhile */
    bool spares_same;    /* set it to leave a file alone that has these bytes already */
    bool was_same;       /* after such a commit */
};

/*
 * Unless *format is already a place in "png|svg", sets it from the ending of name, which may be
 * NULL.
 */
bool outfile_choose_format(const char *name, const char *formats, int *format, struct error *err);

bool outfile_open(struct outfile *out, const char *name, struct error *err);

/* Fails if the file exists. For a name that the user did not choose. */
bool outfile_check_absent(const char *name, struct error *err);

/* For content that is only to be looked at, and then discarded. */
bool outfile_open_trial(struct outfile *out, const char *name, struct error *err);

/* Flushes, and fails if any write so far did. */
bool outfile_check(struct outfile *out, struct error *err);

/* Counts what another process wrote to `temporary` too. */
int64_t outfile_size(struct outfile *out);

/* Empties the file for another attempt. */
bool outfile_restart(struct outfile *out, struct error *err);

/* Both end the outfile. Discarding an ended or zeroed one does nothing. */
bool outfile_commit(struct outfile *out, struct error *err);
void outfile_discard(struct outfile *out);

/* Where a file would be created for this path; the caller frees it. */
char *follow_dangling_links(const char *path);

/* Fails with STATUS_NO_MATCH, saying where, unless the file has the stream's bytes. */
bool stream_compare(FILE *ours, const char *path, struct error *err);

/* The same for the first bytes of both. */
bool stream_compare_start(FILE *ours, const char *path, int64_t length, struct error *err);

/* Creates the folders that the path leads through. A failure shows when the file is written. */
void make_folders_for(const char *path);

/* If the failure is only that an output is out of date, reports and counts it, and returns true. */
bool count_if_stale(const struct error *err, size_t *stale);

/* False if reading or writing failed. */
bool copy_stream(FILE *from, FILE *to);

#endif
