#include "replay/term/grid.h"

#include <stdlib.h>

#include "replay/term/cluster.h"

enum { MAX_HISTORY_ROWS = 1000, MAX_HISTORY_CELLS = 160000 };

static uint64_t last_revision;

struct row *row_new(void)
{
    struct row *row = mem_alloc(1, sizeof *row);
    row->identity = row->revision = ++last_revision;
    return row;
}

void row_free(struct row *row)
{
    if (row)
        free(row->cells);
    free(row);
}

void grid_init(struct grid *grid, struct size size, bool keeps_history)
{
    *grid = (struct grid){.cols = size.cols, .rows = size.rows};
    grid->screen = mem_alloc(size.rows, sizeof(struct row *));
    for (int y = 0; y < size.rows; y++)
        grid->screen[y] = row_new();
    if (keeps_history) {
        grid->history_limit = LESSER(MAX_HISTORY_ROWS, MAX_HISTORY_CELLS / size.cols);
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

int row_text_end(const struct row *row)
{
    int end = row->length;
    while (end > 0 && row->cells[end - 1].text == ' ')
        end--;
    return end;
}

int row_styled_end(const struct row *row, int cols)
{
    if (row->fill != COLOR_DEFAULT && row->length < cols)
        return cols;
    int end = row->length;
    while (end > 0 && row->cells[end - 1].text == ' ' &&
           style_is_default(&row->cells[end - 1].style))
        end--;
    return end;
}

void row_write_text(const struct row *row, int from, int to, struct buf *out)
{
    int stored = LESSER(to, row->length);
    const struct cell *cells = row->cells;
    for (int x = from; x < stored;) {
        char *next = buf_reserve(out, stored - x);
        for (cluster text; x < stored && (text = cells[x].text) - 1 < 0x7f; x++)
            *next++ = (char)text;
        out->length = next - out->data;
        if (x < stored)
            cluster_write(out, cells[x++].text);
    }
    if (to > stored)
        buf_add_repeated(out, ' ', to - GREATER(from, stored));
}

static void row_reserve(struct row *row, int length)
{
    if (length > row->capacity) {
        row->capacity = (length + 15) & ~15;
        row->cells = mem_resize(row->cells, row->capacity, sizeof *row->cells);
    }
}

void row_extend(struct row *row, int length)
{
    if (length <= row->length)
        return;
    row_reserve(row, length);
    const struct cell blank = blank_cell(row->fill);
    for (struct cell *cell = row->cells + row->length, *end = row->cells + length; cell < end;
         cell++)
        memcpy(cell, &blank, sizeof blank);
    row->length = length;
}

void row_touch(struct row *row, int from, int to)
{
    row->revision = ++last_revision;
    row->untested = true;
    row->exposed_to = GREATER(row->exposed_to, to);
    if (from < row->transcribed)
        row->transcribed = 0;
}

/* A wide character that lies across the edge before x cannot be kept in half. */
static void split_at(struct row *row, int x)
{
    if (x > 0 && x < row->length && row->cells[x].text == CELL_TAIL)
        row->cells[x - 1] = row->cells[x] = blank_cell(row->cells[x].style.bg);
}

struct cell *grid_claim(struct grid *grid, struct point at, int count)
{
    struct row *row = grid->screen[at.y];
    int end = at.x + count;
    split_at(row, at.x);
    split_at(row, end);
    row_reserve(row, end);
    row_extend(row, at.x);
    row->length = GREATER(row->length, end);
    row->time = grid->now;
    row_touch(row, at.x, end);
    return row->cells + at.x;
}

static void erase_in_row(struct row *row, int from, int to, int cols, color bg)
{
    row->wrapped &= to < cols;
    if (from >= row->length && bg == row->fill)
        return;
    split_at(row, from);
    split_at(row, to);
    if (to == cols || (to >= row->length && bg == row->fill)) {
        row_extend(row, from);
        row->length = from;
        row->fill = bg;
    } else {
        row_extend(row, to);
        for (int x = from; x < to; x++)
            row->cells[x] = blank_cell(bg);
    }
    row_touch(row, from, 0);
}

void grid_erase(struct grid *grid, struct rect area, color bg)
{
    for (int y = area.top; y < area.bottom && area.left < area.right; y++)
        erase_in_row(grid->screen[y], area.left, area.right, grid->cols, bg);
}

static void recycle(struct row *row, color bg)
{
    *row = (struct row){.cells = row->cells, .capacity = row->capacity, .fill = bg};
    row->identity = row->revision = ++last_revision;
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
        recycle(rows[i], bg);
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
    split_at(from, area.left);
    split_at(from, area.right);
    struct cell *cells = grid_claim(grid, (struct point){area.left, to_y}, area.right - area.left);
    for (int x = area.left; x < area.right; x++)
        *cells++ = row_cell(from, x);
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
    /* Past the stored cells there is only fill, which need not be moved onto itself. */
    bool open_ended = bg == row->fill && right >= row->length;
    if (open_ended && left >= row->length)
        return;
    if (open_ended)
        right = LESSER(right, row->length + GREATER(-count, 0));
    count = clamp(count, left - right, right - left);
    int gap = abs(count);
    split_at(row, left);
    split_at(row, right);
    split_at(row, count > 0 ? left + gap : right - gap);
    row_extend(row, right);
    struct cell *cells = row->cells + left;
    int kept = right - left - gap;
    memmove(cells + (count > 0 ? 0 : gap), cells + (count > 0 ? gap : 0), kept * sizeof *cells);
    for (int i = 0; i < gap; i++)
        cells[count > 0 ? kept + i : i] = blank_cell(bg);
    if (open_ended && count > 0 && !row->wrapped)
        row->length -= gap;
    row->time = grid->now;
    row_touch(row, left, right);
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
    grid->history_count += !oldest;
    if (++grid->history_next == grid->history_limit)
        grid->history_next = 0;
    return oldest;
}

void grid_scroll_into_history(struct grid *grid, int bottom, color bg)
{
    struct row *spare = grid_push_history(grid, grid->screen[0]);
    spare = spare ? spare : row_new();
    recycle(spare, bg);
    memmove(grid->screen, grid->screen + 1, (bottom - 1) * sizeof(struct row *));
    grid->screen[bottom - 1] = spare;
}
