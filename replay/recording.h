/* A RECORDING argument: its source, and what the passes through it share. */
#ifndef REPLAY_RECORDING_H
#define REPLAY_RECORDING_H

#include "formats/config/fields.h"
#include "formats/store/run_list.h"
#include "replay/index/stored_index.h"
#include "replay/term/term.h"

struct recording_options {
    bool raw, narrow_emoji;
    const char *format, *timing, *job;
    struct size size;
    bool resizes_casts, job_is_optional, unwraps_text; /* these four as in struct source_plan */
    int64_t length;
    const char *alias; /* for messages about a temporary file, which then gets no stored index */
};

extern const struct field recording_fields[];

/* The state that one pass has saved for a later one. It may lie inside an event. */
struct bookmark {
    struct checkpoint at;
    micros time;
    size_t played; /* bytes of the event at that position */
    struct buf snapshot;
};

/* Zeroed can be closed. It must not be moved once it is open. */
struct recording {
    struct source source;
    struct cast_header header; /* the source's, but masked */
    struct masking mask;       /* for its players */
    struct index index;
    struct stored_index stored;
    struct bookmark bookmark;
    char *newest; /* its stem, if it was opened as the newest run; else NULL */

    micros end;          /* the time of its last event once a player has seen that; else -1 */
    micros latest_asked; /* of the times that positions have named */
    const char *latest_position; /* the one that named it, borrowed; or NULL */
};

/*
 * If a command line names no RECORDING and stdin is a pipe or a file, adds "-". Fails if it is
 * empty.
 */
bool recordings_choose(struct words *which, struct error *err);

/*
 * `which` is a path, "-", a name in the store, NAME~N, NAME~good, a run's stem, or NULL for the
 * newest run.
 */
bool recording_open(struct recording *recording, const char *which,
                    const struct recording_options *options, bool several_passes,
                    struct error *err);

/*
 * Warns if the recorder could not write all of it, as the rest would seem never to have happened.
 */
void recording_warn_if_cut_short(const struct recording *recording);

/* Asks the event log about that. Opening does so too, so this is for a run that has gone on. */
void recording_read_cast_error(struct recording *recording);

/* In microseconds since 1970; 0 if it is not known. */
micros recording_start_date(const struct recording *recording);

/* False for a pipe. */
bool recording_can_be_read_twice(const char *which);

/* Also after a failed open. */
void recording_close(struct recording *recording);

bool recording_options_check(const struct recording_options *options, struct error *err);

/* Adds a run for each, with the word as its label. Fails if one does not exist. */
bool recordings_find(const struct words *which, struct runs *runs, struct error *err);

/*
 * The newest run that passed, of those that the store has with the name of this file's run and
 * before it. Returns "NAME~N" and sets *path, both for the caller to free; NULL if there is none.
 */
char *recording_find_good(const char *path, char **good_path);

/* If `which` leads to the newest of several runs in the store, how many older ones there are. */
size_t recording_count_older(const struct recording *recording, const char *which);

/* A masked copy of a text that is not on the screen, or NULL for NULL. The caller frees it. */
char *recording_mask_text(const struct recording *recording, const char *text);

/* NAME.ENDING, after the run or the file. The caller frees it. */
char *recording_name_output(const char *which, const char *ending, struct error *err);

/* Adds the text as recording_mask_text gives it. */
void json_add_masked(cJSON *object, const char *key, const char *text,
                     const struct recording *recording);

#endif
