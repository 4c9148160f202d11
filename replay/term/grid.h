/*
 * Rows of cells. Row 0 is the top of the screen; history has negative numbers.
 * Rows scroll by pointer. A row stores only its first `length` cells, so that
 * erasing costs the same on any width. A wide character always has its tail.
 * Ranges include their start and exclude their end.
 */
#ifndef REPLAY_TERM_GRID_H
#define REPLAY_TERM_GRID_H

#include "formats/base/buf.h"
#include "formats/base/units.h"
#include "replay/term/cell.h"

struct row {
    struct cell *cells;
    int length, capacity;
    color fill;        /* the background past length */
    bool wrapped;      /* the text goes on in the next row */
    uint64_t revision; /* new with every change, and never that of another row */
    uint64_t identity; /* kept through changes; new once the row is scrolled in or cleared */
    micros time;       /* when text was last written */
    int transcribed;   /* leading cells that a transcript has already been given */

    /* See watch.h. */
    bool untested;
    bool report_departure;
    int exposed_to;
};

struct grid {
    int cols, rows;
    struct row **screen;
    struct row **history; /* a ring; the newest is just before history_next */
    int history_count, history_limit, history_next;
    micros now;
};

struct point {
    int x, y;
};

struct rect {
    int left, top, right, bottom;
};

static inline struct rect rect_union(struct rect a, struct rect b)
{
    return (struct rect){LESSER(a.left, b.left), LESSER(a.top, b.top), GREATER(a.right, b.right),
                         GREATER(a.bottom, b.bottom)};
}

void grid_init(struct grid *grid, struct size size, bool keeps_history);
void grid_free(struct grid *grid);

static inline struct row *grid_row(const struct grid *grid, int y)
{
    return y >= 0 ? grid->screen[y]
                  : grid->history[(grid->history_next + y + grid->history_limit) %
                                  grid->history_limit];
}

static inline struct cell row_cell(const struct row *row, int x)
{
    return x < row->length ? row->cells[x] : blank_cell(row->fill);
}

static inline int row_cell_width(const struct row *row, int x)
{
    return x + 1 < row->length && row->cells[x + 1].text == CELL_TAIL ? 2 : 1;
}

/* The column after the last character that is not a space. */
int row_text_end(const struct row *row);

/* The column after the last cell that is not a space in the default style. */
int row_styled_end(const struct row *row, int cols);

/* Where the row's share of its line ends: spaces count only if the line goes on. */
static inline int row_line_end(const struct row *row)
{
    return row->wrapped ? row->length : row_text_end(row);
}

void row_write_text(const struct row *row, int from, int to, struct buf *out);

/* Returns `count` cells at x, which the caller must fill. They must fit the row. */
struct cell *grid_claim(struct grid *grid, struct point at, int count);

/* Notes a change that the caller made to cells from..to of a row. */
void row_touch(struct row *row, int from, int to);

void grid_erase(struct grid *grid, struct rect area, color bg);

/* Move the content of area up or left; down or right if count is negative. */
void grid_scroll(struct grid *grid, struct rect area, int count, color bg);
void grid_shift(struct grid *grid, struct rect area, int count, color bg);

/* Moves rows 0..bottom up by one, and the first into history. */
void grid_scroll_into_history(struct grid *grid, int bottom, color bg);

/* Takes over row. Returns the one that no longer fits, or NULL. */
struct row *grid_push_history(struct grid *grid, struct row *row);
void grid_clear_history(struct grid *grid);

struct row *row_new(void);
void row_free(struct row *row);

/* Makes the row at least `length` long, with blanks in its fill colour. */
void row_extend(struct row *row, int length);

#endif
