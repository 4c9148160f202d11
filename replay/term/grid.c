#include "replay/term/grid.h"

#include <stdlib.h>

enum { MAX_HISTORY_ROWS = 1000, MAX_HISTORY_CELLS = 160000 };

static struct row *renew(struct grid *grid, struct row *row, color bg)
{
    row_empty(row, bg);
    row->id = ++grid->stamps->last_id;
    row->revision = ++grid->stamps->last_revision;
    return row;
}

struct row *grid_new_row(struct grid *grid)
{
    return renew(grid, row_new(), COLOR_DEFAULT);
}

void grid_init(struct grid *grid, struct size size, bool keeps_history, struct stamps *stamps)
{
    *grid = (struct grid){.cols = size.cols, .rows = size.rows, .stamps = stamps};
    grid->screen = mem_alloc(size.rows, sizeof(struct row *));
    for (int y = 0; y < size.rows; y++)
        grid->screen[y] = grid_new_row(grid);
    if (keeps_history) {
        grid->history_limit = MIN(MAX_HISTORY_ROWS, MAX_HISTORY_CELLS / size.cols);
        grid->history = mem_alloc(grid->history_limit, sizeof(struct row *));
    }
}

void grid_clear_history(struct grid *grid)
{
    for (; grid->history_count > 0; grid->history_count--)
        row_free(grid_row(grid, -grid->history_count));
}

void grid_free(struct grid *grid)
{
    grid_clear_history(grid);
    for (int y = 0; y < grid->rows; y++)
        row_free(grid->screen[y]);
    free(grid->screen);
    free(grid->history);
}

static void cut_images(struct grid *grid, struct row *row, int from, int to)
{
    if (row_slice_count(row) == 0)
        return;
    row_cut_slices(row, from, to);
    row->revision = ++grid->stamps->last_revision;
}

static void erase_in_row(struct grid *grid, struct row *row, int from, int to, color bg)
{
    row->wrapped &= to < grid->cols;
    cut_images(grid, row, from, to);
    if (from >= row->length && bg == row->fill)
        return;
    row_split(row, from);
    row_split(row, to);
    row_extend(row, from);
    if (to == grid->cols || (to >= row->length && bg == row->fill)) {
        row->length = from;
        row->fill = bg;
    } else {
        row_fill(row, from, to, ' ', bg);
    }
    grid_touch(grid, row, from, 0);
}

void grid_erase(struct grid *grid, struct rect area, color bg)
{
    for (int y = area.top; y < area.bottom && area.left < area.right; y++)
        erase_in_row(grid, grid->screen[y], area.left, area.right, bg);
}

void grid_wipe(struct grid *grid, color bg)
{
    grid_erase(grid, (struct rect){0, 0, grid->cols, grid->rows}, bg);
    for (int y = 0; y < grid->rows; y++)
        if (grid->screen[y]->extras)
            grid->screen[y]->extras->slice_count = 0;
}

static void reverse_rows(struct row **rows, int count)
{
    for (int i = 0, j = count - 1; i < j; i++, j--) {
        struct row *kept = rows[i];
        rows[i] = rows[j];
        rows[j] = kept;
    }
}

static void scroll_whole_rows(struct grid *grid, struct rect area, int count, color bg)
{
    struct row **rows = grid->screen + area.top;
    int height = area.bottom - area.top;
    int pivot = count > 0 ? count : height + count;
    for (int i = count > 0 ? 0 : pivot; i < (count > 0 ? pivot : height); i++)
        renew(grid, rows[i], bg);
    reverse_rows(rows, pivot);
    reverse_rows(rows + pivot, height - pivot);
    reverse_rows(rows, height);
    if (area.top > -grid->history_count)
        grid_row(grid, area.top - 1)->wrapped = false;
    if (count < 0)
        rows[height - 1]->wrapped = false;
}

static void copy_between_rows(struct grid *grid, struct rect area, int to_y, int from_y)
{
    struct row *from = grid->screen[from_y];
    row_split(from, area.left);
    row_split(from, area.right);
    struct row *to = grid_prepare(grid, (struct point){area.left, to_y}, area.right - area.left);
    for (int x = area.left; x < area.right; x++)
        row_copy_cell(to, x, from, x);
}

void grid_scroll(struct grid *grid, struct rect area, int count, color bg)
{
    int height = area.bottom - area.top;
    count = clamp(count, -height, height);
    if (count == 0)
        return;
    if (area.left == 0 && area.right == grid->cols) {
        scroll_whole_rows(grid, area, count, bg);
        return;
    }
    for (int i = 0; i < height - abs(count); i++) {
        int y = count > 0 ? area.top + i : area.bottom - 1 - i;
        copy_between_rows(grid, area, y, y + count);
    }
    if (count > 0)
        area.top = area.bottom - count;
    else
        area.bottom = area.top - count;
    grid_erase(grid, area, bg);
}

static void shift_row(struct grid *grid, int y, int left, int right, int count, color bg)
{
    struct row *row = grid->screen[y];
    cut_images(grid, row, left, right);
    /* Past the stored cells there is only fill, which need not be moved onto itself. */
    bool open_ended = bg == row->fill && right >= row->length;
    if (open_ended && left >= row->length)
        return;
    if (open_ended)
        right = MIN(right, row->length + MAX(-count, 0));
    count = clamp(count, left - right, right - left);
    int gap = abs(count);
    row_split(row, left);
    row_split(row, right);
    row_split(row, count > 0 ? left + gap : right - gap);
    row_extend(row, right);
    struct cell *cells = row->cells + left;
    int kept = right - left - gap;
    memmove(cells + (count > 0 ? 0 : gap), cells + (count > 0 ? gap : 0), kept * sizeof *cells);
    int gap_start = count > 0 ? left + kept : left;
    row_fill(row, gap_start, gap_start + gap, ' ', bg);
    if (open_ended && count > 0 && !row->wrapped)
        row->length -= gap;
    row->time = grid->stamps->now;
    row->log_line = grid->stamps->log_line;
    grid_touch(grid, row, left, right);
}

void grid_shift(struct grid *grid, struct rect area, int count, color bg)
{
    for (int y = area.top; y < area.bottom && area.left < area.right; y++)
        shift_row(grid, y, area.left, area.right, count, bg);
}

struct row *grid_push_history(struct grid *grid, struct row *row)
{
    if (grid->history_limit == 0)
        return row;
    struct row **slot = &grid->history[grid->history_next];
    struct row *oldest = grid->history_count == grid->history_limit ? *slot : NULL;
    *slot = row;
    if (!oldest)
        grid->history_count++;
    if (++grid->history_next == grid->history_limit)
        grid->history_next = 0;
    return oldest;
}

void grid_scroll_into_history(struct grid *grid, int bottom, color bg)
{
    struct row *spare = grid_push_history(grid, grid->screen[0]);
    spare = renew(grid, spare ? spare : row_new(), bg);
    memmove(grid->screen, grid->screen + 1, (bottom - 1) * sizeof(struct row *));
    grid->screen[bottom - 1] = spare;
}
