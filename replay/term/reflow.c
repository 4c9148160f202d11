#include "replay/term/reflow.h"

#include <stdlib.h>

/* History and screen as one list of rows at the new width. */
struct flow {
    struct grid *grid;
    struct row **rows;
    size_t count, capacity;
    int cols;
    struct point cursor; /* y counts in this list */
};

static struct row *append_row(struct flow *flow)
{
    struct row *row = grid_new_row(flow->grid);
    flow->rows = mem_grow(flow->rows, &flow->capacity, flow->count + 1, sizeof(struct row *));
    flow->rows[flow->count++] = row;
    return row;
}

/* Returns the row that it went into. */
static struct row *add_character(struct flow *flow, const struct row *old, int x, int width,
                                 int cursor_x)
{
    struct row *row = flow->rows[flow->count - 1];
    int fitting = MIN(width, flow->cols);
    if (row->length + fitting > flow->cols) {
        row->wrapped = true;
        row = append_row(flow);
    }
    int at = row->length;
    if (cursor_x >= x && cursor_x < x + width)
        flow->cursor = (struct point){at + cursor_x - x, (int)flow->count - 1};
    row_reserve(row, MIN(at + old->length - x, flow->cols), 0, 0);
    for (int i = 0; i < fitting; i++)
        row_copy_cell(row, at + i, old, x + i);
    return row;
}

/* Adds one old row to the line that ends the flow. cursor_x is -1 if the cursor is elsewhere. */
static void add_old_row(struct flow *flow, const struct row *old, int cursor_x)
{
    struct row *row = flow->rows[flow->count - 1];
    for (size_t i = 0; i < row_slice_count(old); i++)
        row_add_slice(row, old->extras->slices[i]);
    for (int x = 0, width; x < old->length; x += width) {
        int end = x < old->departed ? MIN(old->departed, old->length) : old->length;
        width = cursor_x < 0 ? row_append_ascii(row, old, x, MIN(end - x, flow->cols - row->length))
                             : 0;
        if (width == 0) {
            width = 1 + row_is_right_half(old, x + 1);
            row = add_character(flow, old, x, width, cursor_x);
        }
        row->time = MAX(row->time, old->time);
        row->log_line = old->log_line;
        row->is_typed |= old->is_typed;
        if (x < old->departed)
            row->departed = row->length;
    }
    if (cursor_x >= old->length) {
        int x = row->length + cursor_x - old->length;
        flow->cursor.x = x == row->length ? x : MIN(x, flow->cols - 1);
        flow->cursor.y = (int)flow->count - 1;
    }
    if (!old->wrapped)
        row->fill = old->fill;
    row->time = MAX(row->time, old->time);
}

/* A line of one row that still fits gives its cells to the flow's new row. */
static bool move_cells(struct flow *flow, struct row *old)
{
    struct row *row = flow->rows[flow->count - 1];
    if (old->wrapped || old->length == 0 || old->length > flow->cols || old->extras)
        return false;
    const struct row empty = *row;
    *row = *old;
    *old = empty;
    row->revision = empty.revision;
    row->departed = MIN(row->departed, row->length);
    row->unseen = row->report_departure = false;
    row->exposed_to = 0;
    return true;
}

/* Returns where in the flow the old screen began. */
static int rewrap_grid(struct flow *flow, const struct grid *grid, int used, struct point cursor)
{
    int old_top = 0;
    for (int y = -grid->history_count; y < used; y++) {
        bool starts_line = flow->count == 0 || !grid_row(grid, y - 1)->wrapped;
        if (starts_line)
            append_row(flow)->id = grid_row(grid, y)->id;
        if (y == 0) {
            bool full = flow->rows[flow->count - 1]->length == flow->cols;
            old_top = (int)flow->count - 1 + full;
        }
        if (y == cursor.y || !starts_line || !move_cells(flow, grid_row(grid, y)))
            add_old_row(flow, grid_row(grid, y), y == cursor.y ? cursor.x : -1);
    }
    return old_top;
}

static void replace_row(struct grid *grid, int y, struct row *row)
{
    row_free(grid->screen[y]);
    grid->screen[y] = row;
    grid_touch(grid, row, row->length, row->length);
}

void grid_reflow(struct grid *grid, struct size size, struct point *cursor, row_visitor *on_leave,
                 void *user)
{
    int used = grid->rows;
    while (used > cursor->y + 1 && row_styled_end(grid->screen[used - 1], grid->cols) == 0 &&
           row_slice_count(grid->screen[used - 1]) == 0)
        used--;
    struct flow flow = {.grid = grid, .cols = size.cols};
    int old_top = rewrap_grid(&flow, grid, used, *cursor);

    /* Blank rows give way first; history comes back only to a screen that was full. */
    int count = (int)flow.count;
    int top = MAX(count - size.rows, used == grid->rows ? 0 : old_top);
    top = MIN(top, flow.cursor.y);
    grid_free(grid);
    grid_init(grid, size, true, grid->stamps);
    for (int i = 0; i < count; i++) {
        if (i >= top && i < top + size.rows) {
            replace_row(grid, i - top, flow.rows[i]);
            continue;
        }
        if (i >= old_top)
            on_leave(user, flow.rows[i]);
        row_free(i < top ? grid_push_history(grid, flow.rows[i]) : flow.rows[i]);
    }
    *cursor = (struct point){flow.cursor.x, flow.cursor.y - top};
    free(flow.rows);
}

void grid_crop(struct grid *grid, struct size size, struct point *cursor)
{
    int top = MAX(cursor->y + 1 - size.rows, 0);
    struct grid cropped;
    grid_init(&cropped, size, false, grid->stamps);
    for (int y = 0; y < size.rows && top + y < grid->rows; y++) {
        struct row *row = grid->screen[top + y];
        grid_erase(grid, (struct rect){size.cols, top + y, grid->cols, top + y + 1}, row->fill);
        row->length = MIN(row->length, size.cols);
        row->wrapped &= size.cols == grid->cols;
        replace_row(&cropped, y, row);
        grid->screen[top + y] = NULL;
    }
    grid_free(grid);
    *grid = cropped;
    *cursor = (struct point){MIN(cursor->x, size.cols - 1), cursor->y - top};
}
