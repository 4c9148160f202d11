/* A line of text: wrapped rows joined, without trailing spaces. */
#ifndef REPLAY_TERM_LINE_H
#define REPLAY_TERM_LINE_H

#include "replay/term/grid.h"

/* The most cells read to either side of a row, to bound the work on an endless line. */
enum { LINE_REACH = 16384 };

struct line_part {
    const struct row *row;
    int from, to;
    size_t offset; /* in the text */
};

/* Zeroed is ready for reading. */
struct line {
    const struct grid *grid;
    int first_row, last_row;
    struct buf text;  /* has a NUL after it */
    size_t on_screen; /* where the part that is not in history begins */

    struct line_part *parts;
    size_t part_count, part_capacity;
    uint32_t *char_ids; /* see line_char_ids */
    size_t char_ids_capacity;
    bool has_char_ids;
};

/* Of the line that row y is part of. */
int line_first_row(const struct grid *grid, int y);
int line_last_row(const struct grid *grid, int y);

/* Reads the line that row y is part of. */
void line_read(struct line *line, const struct grid *grid, int y);

/* Calls visit with the rows of each line, history first. An endless one comes in parts. */
void grid_each_line(const struct grid *grid,
                    void (*visit)(void *user, const struct grid *grid, int first, int last),
                    void *user);

/* For a line of any cells: begin it, add stored cells of one row after another, and end it. */
void line_begin(struct line *line, const struct grid *grid, int first_row);
void line_add(struct line *line, int y, int from, int to);
void line_end(struct line *line);

/* For each byte of the text, the `char_id` of its cell. Borrowed until the line is read again. */
const uint32_t *line_char_ids(struct line *line);

/* Whether the character was printed after that many. Ids wrap around, and 0 is an erased cell. */
static inline bool char_id_is_after(uint32_t char_id, uint32_t chars_before)
{
    return char_id && (int32_t)(char_id - chars_before) > 0;
}

/* As a prompt does. The text is without it. */
static inline bool line_ends_in_space(const struct line *line)
{
    const struct row *last = grid_row(line->grid, line->last_row);
    return last->length > 0 && last->cells[last->length - 1].text == ' ';
}

/* When the line was last written to. */
micros line_time(const struct line *line);

void line_free(struct line *line);

#endif
