/*
 * The cast and the event log of a running session, and their clock. If either
 * cannot be written, it is cut back to its last whole line and the session goes on.
 */
#ifndef RECORD_SESSION_RUN_FILES_H
#define RECORD_SESSION_RUN_FILES_H

#include "formats/base/text.h"
#include "formats/cast_writer.h"
#include "record/loop/outlet.h"

struct track {
    struct outlet outlet;
    char *path; /* NULL for stdout, or for no file */
    bool regular, created, failure_told;
    off_t whole_length;
};

struct tape {
    struct track cast, log;
    struct cast_writer writer;
    struct size size;
    micros date;           /* when it began */
    micros origin;         /* the monotonic time at which the clock read 0 */
    micros paused_at;      /* 0 while running */
    bool frozen;           /* output is no longer recorded */
    bool finished;         /* the exit is logged, and nothing follows it */
    struct buf unfinished; /* the start of a character that a read split */
};

/* A tape that writes nowhere. */
void tape_init(struct tape *tape);

/* Opens the files without changing what is in them. "-" is stdout, with no log. */
bool tape_open(struct tape *tape, const char *cast_path, bool overwrite, struct error *err);

/* Empties the files, writes the header and starts the clock. */
void tape_begin(struct tape *tape, const struct cast_header *header);

micros tape_time(const struct tape *tape);

void tape_output(struct tape *tape, micros time, const char *bytes, size_t length);
void tape_resize(struct tape *tape, struct size size, const char *source);
void tape_mark(struct tape *tape, const char *label, const char *source);

/* No more output is recorded after this. */
void tape_freeze(struct tape *tape);

/* tape_log writes and deletes an entry. While paused it keeps only those on the run's course. */
cJSON *tape_entry(const struct tape *tape, const char *type, const char *source);
void tape_log(struct tape *tape, cJSON *entry);

/* Logs the command's exit. `signal` may be NULL. */
void tape_finish(struct tape *tape, int exit_code, const char *signal);

void tape_pause(struct tape *tape, const char *source);
void tape_resume(struct tape *tape, struct size size, const struct buf *screen, const char *source);

void tape_flush(struct tape *tape);

/* Warns about each file that failed, once. */
void tape_tell_failures(struct tape *tape);

/* If the tape never began, removes the files that it created. May be called again. */
void tape_close(struct tape *tape);

#endif
