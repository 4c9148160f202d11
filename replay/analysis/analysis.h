/*
 * What happened in a run: its commands, and the lines that look like its first and last error.
 * The index keeps each stretch's share, from the first pass that gathers it.
 */
#ifndef REPLAY_ANALYSIS_ANALYSIS_H
#define REPLAY_ANALYSIS_ANALYSIS_H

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
struct story {
    struct commands commands;
    struct error_lines errors;

    struct player *player;
    struct observer observer;
    struct error_words *words;
    struct line line;
    struct buf packed;        /* of the stretch so far */
    struct error_lines local; /* the same */
};

/* Listens to an unmasked player that stands at the start. It must be moved only by these two: */
void story_begin(struct story *story, struct player *player);

/* For player_leap: takes the stretch's share from the index, if it has that. */
bool story_skip(void *story, const struct stretch *stretch);

/* Instead of player_play. */
void story_play(struct story *story);

/* Leaps and plays to the end of the file. */
bool story_catch_up(struct story *story, struct error *err);

/* Takes in what is still on the screen. The story then needs its player no more. */
void story_end(struct story *story);

/* All of that, with a player of its own. Free the story even if this fails. */
bool story_read(struct story *story, struct recording *recording, struct error *err);

void story_free(struct story *story);

#endif
