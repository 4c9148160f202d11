/* A line of text: wrapped rows joined, without trailing spaces. */
#ifndef REPLAY_TERM_LINE_H
#define REPLAY_TERM_LINE_H

#include "replay/term/grid.h"

/* A line that reaches further back into history is seen from here on. */
enum { MAX_LINE_HISTORY_CELLS = 16384 };

/* Zeroed is ready for line_read. */
struct line {
    const struct grid *grid;
    int first_row, last_row;
    struct buf text;  /* has a NUL after it */
    size_t on_screen; /* where the part that is not in history begins */
    uint32_t *writes; /* see line_writes */
    size_t writes_capacity;
};

/* Reads the line that row y is part of. */
void line_read(struct line *line, const struct grid *grid, int y);

/* For each byte of the text, the `write` of its cell. Borrowed until the next call. */
const uint32_t *line_writes(struct line *line);

/* When the line was last written to. */
micros line_time(const struct line *line);

void line_free(struct line *line);

#endif
