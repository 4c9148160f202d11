/* What was typed at a shell's prompt, read back from the screen. */
#ifndef REPLAY_TERM_TYPED_LINE_H
#define REPLAY_TERM_TYPED_LINE_H

#include "replay/term/grid.h"

enum { MAX_INPUT_STARTS = 128 };

/* Where a prompt ends. Neither number changes on a resize. */
struct input_start {
    uint64_t line; /* the id of its first row */
    int64_t offset;
};

/* One for the prompt, and one for each continuation prompt. Zeroed is empty. */
struct typed_line {
    struct input_start starts[MAX_INPUT_STARTS];
    int count;
};

struct input_start input_start_at(const struct grid *grid, struct point cursor);

/* One that is drawn again replaces itself. */
void typed_line_add(struct typed_line *typed, struct input_start start);

/*
 * Appends the lines from the first start to row `last`, without their prompts. Returns the
 * `char_id` of their last character, or 0.
 */
uint32_t typed_line_read(const struct typed_line *typed, const struct grid *grid, int last,
                         struct buf *out);

/*
 * After a quick Enter, fish can leave its suggestion on the line: grey text after the cursor.
 * Returns its length in bytes, or 0.
 */
size_t typed_line_measure_suggestion(const struct grid *grid, struct point cursor);

/* Sets `is_typed` in those rows. */
void typed_line_flag_rows(const struct typed_line *typed, struct grid *grid, int last);

/* The last row of the last line that has a start, or INT_MIN if that is gone. */
int typed_line_last_row(const struct typed_line *typed, const struct grid *grid);

#endif
