/*
 * A screen of rows, and its history. Row 0 is the top of the screen; history has
 * negative numbers. Rows scroll by pointer. Ranges exclude their end.
 */
#ifndef REPLAY_TERM_GRID_H
#define REPLAY_TERM_GRID_H

#include "replay/term/row.h"

/* What the grids of one terminal stamp their rows with. */
struct stamps {
    micros now;
    long log_line; /* of the file, from 1; 0 unless it is a log */
    uint64_t last_id, last_revision;
};

struct grid {
    int cols, rows;
    struct row **screen;
    struct row **history; /* a ring; the newest is just before history_next */
    int history_count, history_limit, history_next;
    struct stamps *stamps;
};

struct point {
    int x, y;
};

struct rect {
    int left, top, right, bottom;
};

static inline struct rect rect_union(struct rect a, struct rect b)
{
    return (struct rect){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                         MAX(a.bottom, b.bottom)};
}

void grid_init(struct grid *grid, struct size size, bool keeps_history, struct stamps *stamps);
void grid_free(struct grid *grid);

static inline struct row *grid_row(const struct grid *grid, int y)
{
    if (y >= 0)
        return grid->screen[y];
    int slot = grid->history_next + y;
    return grid->history[slot < 0 ? slot + grid->history_limit : slot];
}

/* An empty row with stamps of its own. */
struct row *grid_new_row(struct grid *grid);

/* Notes a change to cells from..to of a row. */
static inline void grid_touch(struct grid *grid, struct row *row, int from, int to)
{
    row->revision = ++grid->stamps->last_revision;
    row->unseen = true;
    row->exposed_to = MAX(row->exposed_to, to);
    if (from < row->departed)
        row->departed = 0;
}

/* Readies `count` cells, which must fit, for the caller to put text in. Returns their row. */
static ALWAYS_INLINE struct row *grid_prepare(struct grid *grid, struct point at, int count)
{
    struct row *row = grid->screen[at.y];
    if (at.x != row->length) {
        row_split(row, at.x);
        row_split(row, at.x + count);
    }
    if (at.x > row->length)
        row_extend(row, at.x);
    if (row->extras)
        row_cut_slices(row, at.x, at.x + count);
    row->time = grid->stamps->now;
    row->log_line = grid->stamps->log_line;
    grid_touch(grid, row, at.x, at.x + count);
    return row;
}

void grid_erase(struct grid *grid, struct rect area, color bg);

/* Erases the screen, and also the images that erasing spares. */
void grid_wipe(struct grid *grid, color bg);

/* Move the content of area up or left; down or right if count is negative. */
void grid_scroll(struct grid *grid, struct rect area, int count, color bg);
void grid_shift(struct grid *grid, struct rect area, int count, color bg);

/* Moves rows 0..bottom up by one, and the first into history. */
void grid_scroll_into_history(struct grid *grid, int bottom, color bg);

/* Takes over row. Returns the one that no longer fits, or NULL. */
struct row *grid_push_history(struct grid *grid, struct row *row);
void grid_clear_history(struct grid *grid);

#endif
