/* Reads the cells that may be a prompt, and judges them by their shape alone. */
#ifndef REPLAY_TERM_PROMPT_CELLS_H
#define REPLAY_TERM_PROMPT_CELLS_H

#include "replay/term/screen.h"

enum { MAX_PROMPT = 240 }; /* in cells */

/* Some cells of a line. Offsets count from the start of its first row, across wrapped ones. */
struct cells {
    const struct grid *grid;
    int first_row;
    int from, to;
};

static inline int cells_count(struct cells cells)
{
    return cells.to - cells.from;
}

/* Both give a blank past the end of the line; the text is also blank before `from`. */
struct cell cells_at(struct cells cells, int offset);
uint32_t cells_text_at(struct cells cells, int offset);

/*
 * Without the leading cells that are among the first `char_count` printed. Those are output that
 * had no final newline, and so stands before the prompt.
 */
struct cells cells_newer_than(struct cells cells, uint64_t char_count);

/*
 * What the cursor's line has before it that is newer than `char_count`; in tmux, only in its pane.
 * Empty if that is too long for a prompt.
 */
struct cells cells_before_cursor(const struct screen *screen, uint64_t char_count);

/* From their start to the first prompt sign and the blank after it. Empty if there is none. */
struct cells cells_up_to_sign(struct cells cells);

bool cells_end_like_prompt(struct cells cells);

/* Whether so many rows wrap into row `y` that their line is output. */
bool is_too_long_for_prompt(const struct grid *grid, int y);

#endif
