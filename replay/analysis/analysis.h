/*
 * What happened in a run: its commands, how it ended, and where it printed errors. The index
 * caches this for each segment.
 */
#ifndef REPLAY_ANALYSIS_ANALYSIS_H
#define REPLAY_ANALYSIS_ANALYSIS_H

#include "formats/source/log_reader.h"
#include "replay/analysis/commands.h"
#include "replay/analysis/error_pages.h"
#include "replay/player.h"

/* Zeroed can be freed. */
struct analysis {
    struct commands commands;
    struct error_pages error_pages;
    struct run_facts facts; /* from analysis_end on */
    int exit_code;          /* -1 if it is not known */

    struct player *player;
    struct observer observer;
    struct buf packed; /* of the segment so far */
    uint64_t packed_page;
    int packed_weight; /* of that page, which was packed last */
};

/* Observes an unmasked player at the start. Move the player only with the functions below. */
void analysis_begin(struct analysis *analysis, struct player *player);

/* For player_skip_segments: takes the segment's share from the index, if it has that. */
bool analysis_skip(void *analysis, const struct segment *segment);

/* Instead of player_play. */
void analysis_play(struct analysis *analysis);

/* Reads to the end of the file, and skips the segments that the index has. */
bool analysis_catch_up(struct analysis *analysis, struct error *err);

/* Adds how the run ended. The analysis then needs its player no more. */
void analysis_end(struct analysis *analysis);

/* All of that, with a player of its own. Free the analysis even if this fails. */
bool analysis_read(struct analysis *analysis, struct recording *recording, struct error *err);

void analysis_free(struct analysis *analysis);

#endif
