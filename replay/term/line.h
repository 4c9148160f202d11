/* A line of text: wrapped rows joined, without trailing spaces. */
#ifndef REPLAY_TERM_LINE_H
#define REPLAY_TERM_LINE_H

#include "replay/term/grid.h"

enum { USUAL_REACH = 16384 };

/* Zeroed is ready for line_read. */
struct line {
    int reach; /* the most cells read to either side, to bound the work on an endless line; 0 is
                  usual */
    bool joins_full_rows; /* also those that the program broke itself, at the right edge */
    const struct grid *grid;
    int first_row, last_row;
    struct buf text;  /* has a NUL after it */
    size_t on_screen; /* where the part that is not in history begins */
    uint32_t *writes; /* see line_writes */
    size_t writes_capacity;
};

/* Whether a word may run from the end of row y, which is not the last, into the next row. */
bool line_may_go_on(const struct grid *grid, int y);

static inline int line_reach_in_rows(const struct line *line, const struct grid *grid)
{
    return 1 + (line->reach ? line->reach : USUAL_REACH) / grid->cols;
}

/* Reads the line that row y is part of. */
void line_read(struct line *line, const struct grid *grid, int y);

/* For each byte of the text, the `write` of its cell. Borrowed until the next call. */
const uint32_t *line_writes(struct line *line);

/* When the line was last written to. */
micros line_time(const struct line *line);

void line_free(struct line *line);

#endif
