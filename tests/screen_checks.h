/* Properties of screens that the unit tests and the fuzzers share. */
#ifndef TESTS_SCREEN_CHECKS_H
#define TESTS_SCREEN_CHECKS_H

#include "replay/term/term.h"

/* Concealed text is left out, as it is from anything that a terminal is written to. */
static inline bool cells_look_alike(const struct row *a, const struct row *b, int x)
{
    struct style styles[] = {row_style(a, x), row_style(b, x)};
    return row_hash_cell(a, x) == row_hash_cell(b, x) ||
           (style_equal(&styles[0], &styles[1]) && styles[0].attrs & ATTR_CONCEAL);
}

static inline bool grids_look_alike(const struct grid *a, const struct grid *b)
{
    for (int y = 0; y < a->rows; y++)
        for (int x = 0; x < a->cols; x++)
            if (!cells_look_alike(a->screen[y], b->screen[y], x))
                return false;
    return true;
}

static inline bool screens_look_alike(const struct screen *a, const struct screen *b)
{
    return grids_look_alike(a->grid, b->grid) && a->cursor.x == b->cursor.x &&
           a->cursor.y == b->cursor.y && a->cursor_visible == b->cursor_visible &&
           a->cursor_shape == b->cursor_shape && a->alternate == b->alternate &&
           a->reverse_video == b->reverse_video && strcmp(a->title.text, b->title.text) == 0 &&
           memcmp(a->colors, b->colors, sizeof a->colors) == 0;
}

static inline bool rows_are_same(const struct row *a, const struct row *b, int cols)
{
    for (int x = 0; x < cols; x++)
        if (row_hash_cell(a, x) != row_hash_cell(b, x) ||
            (x < a->length ? a->cells[x].char_id : 0) != (x < b->length ? b->cells[x].char_id : 0))
            return false;
    return a->wrapped == b->wrapped && a->id == b->id && a->time == b->time;
}

/* Also in what does not show: history, wraps, times and the ids of the characters. */
static inline bool screens_are_same(const struct screen *a, const struct screen *b)
{
    const struct grid *grid = a->grid;
    if (grid->cols != b->grid->cols || grid->rows != b->grid->rows ||
        grid->history_count != b->grid->history_count)
        return false;
    for (int y = -grid->history_count; y < grid->rows; y++)
        if (!rows_are_same(grid_row(grid, y), grid_row(b->grid, y), grid->cols))
            return false;
    return screens_look_alike(a, b);
}

/* The cursor is on the screen, no row is too long, and no tail lacks its character. */
static inline bool screen_is_sound(const struct screen *screen)
{
    const struct grid *grid = screen->grid;
    for (int y = -grid->history_count; y < grid->rows; y++) {
        const struct row *row = grid_row(grid, y);
        if (row->length > grid->cols)
            return false;
        for (int x = 0; x < row->length; x++)
            if (row->cells[x].text == CELL_TAIL && (x == 0 || row->cells[x - 1].text == CELL_TAIL))
                return false;
    }
    return screen->cursor.x >= 0 && screen->cursor.x < grid->cols && screen->cursor.y >= 0 &&
           screen->cursor.y < grid->rows;
}

#endif
