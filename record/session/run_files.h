/*
 * The cast and the event log of a running session, and their clock. If either
 * cannot be written, it is cut back to its last whole line and the session goes on.
 */
#ifndef RECORD_SESSION_RUN_FILES_H
#define RECORD_SESSION_RUN_FILES_H

#include "formats/base/text.h"
#include "formats/base/write_queue.h"
#include "formats/cast.h"
#include "record/session/child.h"
#include "record/session/masked_cast.h"
#include "record/session/sent_text.h"

struct run_file {
    struct write_queue write_queue;
    char *path;      /* NULL for stdout, or for no file */
    char *real_path; /* of a regular file; else NULL */
    char *created;   /* the path of the file, if it did not exist */
    bool regular, failure_told, failure_logged;
    off_t whole_length;
};

struct run_files {
    struct run_file cast, log;
    bool is_in_store;
    struct cast_writer writer;
    struct masked_cast masked;
    struct buf lines;     /* from the writer, and not yet queued */
    off_t lines_position; /* of the first of them in the cast */
    struct cast_header header;
    struct size size;
    size_t header_room; /* the length of its line, if a theme can still be put in */
    struct term *term;
    struct sent_text sent;
    micros origin;    /* the monotonic time at which the clock read 0 */
    micros paused_at; /* 0 while running */
    bool frozen;      /* output is no longer recorded */
    bool finished;    /* the exit is logged, and nothing follows it */
    struct term *before_pause;
    bool owes_main_screen; /* resuming left it out, as it was hidden */
    struct buf unfinished; /* the start of a character that a read split */
};

/* Files that are nowhere. */
void run_files_init(struct run_files *files);

/* Opens the files without changing what is in them. "-" is stdout, with no log. */
bool run_files_open(struct run_files *files, const char *cast_path, bool overwrite,
                    struct error *err);

/* Empties the files, writes the header and starts the clock. */
void run_files_begin(struct run_files *files, const struct cast_header *header, bool expects_theme);

/* Puts it in the header, if that has room. */
void run_files_set_theme(struct run_files *files, const struct theme *theme);

micros run_files_time(const struct run_files *files);

/* In a regular file, it is stored when this returns. */
void run_files_output(struct run_files *files, micros time, const char *bytes, size_t length);

/* Call once that output has been emulated. */
void run_files_note_screen(struct run_files *files, micros time);

void run_files_resize(struct run_files *files, struct size size, const char *source);
void run_files_mark(struct run_files *files, const char *label, const char *source);

/* Makes the recording, and a clip of it, last until now. */
void run_files_hold(struct run_files *files);

/* No more output is recorded after this. */
void run_files_freeze(struct run_files *files);

/*
 * run_files_log writes and deletes an entry. While paused, it drops those that could show what was
 * hidden.
 */
cJSON *run_files_entry(const struct run_files *files, const char *type, const char *source);
void run_files_log(struct run_files *files, cJSON *entry);

/* The same, but the entry's member `key` is logged only if the screen comes to show `text`. */
void run_files_log_if_shown(struct run_files *files, cJSON *entry, const char *key,
                            const char *text);

/* Logs the command's exit. `signal` may be NULL. */
void run_files_finish(struct run_files *files, const struct child *child);

void run_files_pause(struct run_files *files, const char *source);
void run_files_resume(struct run_files *files, const char *source);

/* Returns when to call again at the latest. */
micros run_files_flush(struct run_files *files);

/* Warns about each file that failed, once. */
void run_files_tell_failures(struct run_files *files);

/* Lets other tools see that they are complete, if they are. */
void run_files_unmark_live(const struct run_files *files);

/* If they never began, removes the files that it created. May be called again. */
void run_files_close(struct run_files *files);

#endif
