/* The VT400's operations on a rectangle of cells. */
#include "replay/term/state.h"

/* From four parameters on: top, left, bottom and right. They follow origin mode, but no margin. */
struct rect rectangle_named(const struct term *term, const struct sequence *csi, int first)
{
    struct rect screen = whole_screen(term);
    struct point origin = cursor_origin(term);
    return (struct rect){
        origin.x + sequence_param(csi, first + 1, 1) - 1,
        origin.y + sequence_param(csi, first, 1) - 1,
        MIN(origin.x + sequence_param(csi, first + 3, screen.right), screen.right),
        MIN(origin.y + sequence_param(csi, first + 2, screen.bottom), screen.bottom)};
}

static bool is_empty(struct rect area)
{
    return area.left >= area.right || area.top >= area.bottom;
}

static void fill(struct term *term, struct rect area, uint32_t code)
{
    struct style style = term->pen;
    style.link = 0;
    if (is_empty(area) || code < ' ' || (code >= DEL && code < 0xa0) || code > 0xff)
        return;
    watch_before_destroying(&term->watch, term->screen.grid, area);
    int width = area.right - area.left;
    for (int y = area.top; y < area.bottom; y++) {
        struct row *row = grid_prepare(term->screen.grid, (struct point){area.left, y}, width);
        row_put_code(row, area.left, code, width, 0, &style);
        for (int x = area.left; x < area.right; x++)
            row->cells[x].char_id = 0;
    }
}

static void copy(struct term *term, struct rect from, struct point to)
{
    struct grid *grid = term->screen.grid;
    int width = MIN(from.right - from.left, grid->cols - to.x);
    int height = MIN(from.bottom - from.top, grid->rows - to.y);
    if (width <= 0 || height <= 0)
        return;
    watch_before_destroying(&term->watch, grid,
                            (struct rect){to.x, to.y, to.x + width, to.y + height});
    struct row *spare = row_new();
    for (int i = 0; i < height; i++) {
        int y = to.y > from.top ? height - 1 - i : i;
        row_empty(spare, COLOR_DEFAULT);
        for (int x = 0; x < MIN(from.left + width + 1, grid->cols); x++)
            row_copy_cell(spare, x, grid->screen[from.top + y], x);
        row_split(spare, from.left);
        row_split(spare, from.left + width);
        struct row *row = grid_prepare(grid, (struct point){to.x, to.y + y}, width);
        for (int x = 0; x < width; x++)
            row_copy_cell(row, to.x + x, spare, from.left + x);
    }
    row_free(spare);
}

bool rectangle_handle(struct term *term, const struct sequence *csi)
{
    struct rect area = rectangle_named(term, csi, csi->final == 'x');
    struct rect target = rectangle_named(term, csi, 5);
    if (csi->final == 'x')
        fill(term, area, sequence_param(csi, 0, 0));
    else if (csi->final == 'v')
        copy(term, area, (struct point){target.left, target.top});
    else if (!is_empty(area))
        edit_erase_sparing(term, area, csi->final == '{' ? PROTECTED_BY_DEC : 0);
    return true;
}
