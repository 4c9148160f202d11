/*
 * What happened in a run: its commands, and the lines that look like its first and last error. The
 * index caches this for each segment.
 */
#ifndef REPLAY_ANALYSIS_ANALYSIS_H
#define REPLAY_ANALYSIS_ANALYSIS_H

#include "formats/source/log_reader.h"
#include "replay/analysis/commands.h"
#include "replay/analysis/error_words.h"
#include "replay/player.h"

struct error_line {
    micros time;
    struct buf text; /* not masked; empty if there is none */
};

struct error_lines {
    struct error_line first, last;
};

/* Zeroed can be freed. */
struct analysis {
    struct commands commands;
    struct error_lines errors;
    struct run_facts facts; /* from analysis_end on */
    int exit_code;          /* -1 if it is not known */

    struct player *player;
    struct observer observer;
    struct error_words *words;
    struct line line;
    struct buf packed;        /* of the segment so far */
    struct error_lines local; /* the same */
};

/* Observes an unmasked player at the start. Move the player only with the functions below. */
void analysis_begin(struct analysis *analysis, struct player *player);

/* For player_skip_segments: takes the segment's share from the index, if it has that. */
bool analysis_skip(void *analysis, const struct segment *segment);

/* Instead of player_play. */
void analysis_play(struct analysis *analysis);

/* Reads to the end of the file, and skips the segments that the index has. */
bool analysis_catch_up(struct analysis *analysis, struct error *err);

/* Takes in what is still on the screen. The analysis then needs its player no more. */
void analysis_end(struct analysis *analysis);

/* All of that, with a player of its own. Free the analysis even if this fails. */
bool analysis_read(struct analysis *analysis, struct recording *recording, struct error *err);

void analysis_free(struct analysis *analysis);

#endif
