#include "export/edit/repaint.h"

#include <limits.h>

#include "replay/term/dump.h"

/* An endless line is edited in parts of this many rows. */
enum { MAX_LINE_ROWS = 64 };

static const struct screen *copy_of(const struct repainter *repainter)
{
    return term_screen(repainter->copier->shown);
}

static void flush(struct repainter *repainter)
{
    repainter->is_at_edge &= repainter->text.length == 0;
    copier_flush(repainter->copier, &repainter->text);
}

/* A row below the last scrolls the screen. Line feeds also tell where commands were entered. */
static void move_to(struct repainter *repainter, struct point to)
{
    struct buf *text = &repainter->text;
    struct point at = copy_of(repainter)->cursor;
    if (to.y > at.y)
        ansi_set_pen(&repainter->writer, &(struct style){0});
    if (copy_of(repainter)->alternate && to.y != at.y) {
        buf_printf(text, "\033[%dH", to.y + 1);
        at = (struct point){0, to.y};
    }
    for (; at.y < to.y; at = (struct point){0, at.y + 1})
        buf_add_string(text, "\r\n");
    if (to.y < at.y)
        buf_printf(text, "\033[%dA", at.y - to.y);
    if (to.x != at.x || at.x == copy_of(repainter)->grid->cols - 1)
        buf_printf(text, to.x ? "\033[%dG" : "\r", to.x + 1);
    flush(repainter);
}

static bool is_same_cell(const struct row *wanted, const struct row *shown, int x)
{
    const char *link = row_link(wanted, x);
    bool is_concealed = row_style(wanted, x).attrs & ATTR_CONCEAL;
    if (x >= shown->length && wanted->cells[x].char_id)
        return false;
    if (is_concealed)
        return row_style(shown, x).attrs & ATTR_CONCEAL;
    return row_hash_cell(wanted, x) == row_hash_cell(shown, x) &&
           (link && row_link(shown, x) ? strcmp(link, row_link(shown, x)) == 0
                                       : link == row_link(shown, x));
}

/* Cells that the original jumped over are jumped over, as that sets a right-hand prompt apart. */
static void write_cells(struct repainter *repainter, const struct row *wanted, int from, int to,
                        int shown_length)
{
    for (int end; from < to; from = end) {
        bool jumps =
            !wanted->cells[from].char_id && !row_hash_cell(wanted, from) && from >= shown_length;
        for (end = from + 1;
             end < to && !wanted->cells[end].char_id == !wanted->cells[from].char_id;)
            jumps &= !row_hash_cell(wanted, end++);
        if (jumps && end < to)
            buf_printf(&repainter->text, "\033[%dC", end - from);
        else
            ansi_write_cells(&repainter->writer, wanted, from, end);
    }
    flush(repainter);
    repainter->is_at_edge = wanted->wrapped && to == wanted->length;
}

static void erase_rest(struct repainter *repainter, const struct row *wanted, int y)
{
    const struct grid *grid = copy_of(repainter)->grid;
    const struct row *shown = grid->screen[y];
    bool has_more = row_styled_end(shown, shown->length) > wanted->length ||
                    shown->fill != wanted->fill || (shown->wrapped && !wanted->wrapped);
    if (!has_more || wanted->length >= grid->cols)
        return;
    move_to(repainter, (struct point){wanted->length, y});
    ansi_set_pen(&repainter->writer, &(struct style){.bg = wanted->fill});
    buf_add_string(&repainter->text, "\033[K");
    flush(repainter);
}

static bool has_cellular_image(const struct row *row)
{
    for (size_t i = 0; i < row_slice_count(row); i++)
        if (row->extras->slices[i].is_cellular)
            return true;
    return false;
}

static void paint_in_place(struct repainter *repainter, const struct row *wanted, int y)
{
    const struct row *shown = copy_of(repainter)->grid->screen[y];
    if (has_cellular_image(shown) && row_slice_count(wanted) == 0) {
        move_to(repainter, (struct point){0, y});
        ansi_set_pen(&repainter->writer, &(struct style){0});
        buf_add_string(&repainter->text, "\033[K");
        flush(repainter);
    }
    int from = 0;
    int to = wanted->length;
    while (from < to && is_same_cell(wanted, shown, from))
        from++;
    while (to > from && is_same_cell(wanted, shown, to - 1))
        to--;
    if (from < to) {
        from -= row_text(wanted, from) == CELL_TAIL;
        move_to(repainter, (struct point){from, y});
        write_cells(repainter, wanted, from, to, shown->length);
    }
}

/* `before` is the line's row above it, or NULL. Returns where it is, once the copy has scrolled. */
static int paint_row(struct repainter *repainter, const struct row *wanted,
                     const struct row *before, int y)
{
    const struct grid *grid = copy_of(repainter)->grid;
    if (y < 0 || (y >= grid->rows && copy_of(repainter)->alternate))
        return y;
    /* Only text that runs over the edge joins two rows. */
    bool joins = before && before->wrapped && before->length > 0 && wanted->length > 0 && y > 0 &&
                 !grid->screen[y - 1]->wrapped;
    if (joins && !(repainter->is_at_edge && copy_of(repainter)->cursor.y == y - 1)) {
        int last = before->length - 1 - (row_text(before, before->length - 1) == CELL_TAIL);
        move_to(repainter, (struct point){last, y - 1});
        write_cells(repainter, before, last, before->length, INT_MAX);
    }
    if (joins && before->length + row_cell_width(wanted, 0) > grid->cols)
        write_cells(repainter, wanted, 0, wanted->length, INT_MAX);
    else if (y == grid->rows)
        move_to(repainter, (struct point){0, y});
    y = MIN(y, grid->rows - 1);
    paint_in_place(repainter, wanted, y);
    erase_rest(repainter, wanted, y);
    return y;
}

static uint64_t revisions_of(const struct grid *grid, int first, int last)
{
    uint64_t sum = 0;
    for (int y = first; y <= last; y++)
        sum = sum * 31 +
              (y >= -grid->history_count && y < grid->rows ? grid_row(grid, y)->revision : 0);
    return sum;
}

struct painting {
    int y;               /* of the copy, where the next line goes */
    int rows;            /* of the last line */
    struct point cursor; /* with its row counted back from y */
};

static void paint_line(struct repainter *repainter, int first, int last, struct painting *painting)
{
    const struct screen *screen = term_screen(repainter->copier->player.term);
    const struct grid *copy = copy_of(repainter)->grid;
    struct replacements *rules = repainter->rules;
    struct painted_line *painted =
        &repainter->painted[grid_row(screen->grid, first)->id % PAINTED_LINES];
    bool has_cursor = screen->cursor.y >= first && screen->cursor.y <= last;
    uint64_t revisions = revisions_of(screen->grid, first, last);
    int y = painting->y;
    if (!has_cursor && painted->revisions == revisions && y + painted->rows <= copy->rows &&
        painted->copy_revision == revisions_of(copy, y, y + painted->rows - 1)) {
        y += painted->rows;
    } else {
        bool is_edited = replacements_edit_line(rules, screen, first, last);
        int rows = is_edited ? (int)rules->row_count : last - first + 1;
        const struct row *before = first > -screen->grid->history_count && !is_edited
                                       ? grid_row(screen->grid, first - 1)
                                       : NULL;
        for (int i = 0; i < rows; i++) {
            const struct row *row = is_edited ? rules->rows[i] : grid_row(screen->grid, first + i);
            y = paint_row(repainter, row, before, y) + 1;
            before = row;
        }
        *painted = (struct painted_line){has_cursor ? 0 : revisions,
                                         revisions_of(copy, y - rows, y - 1), rows};
        if (has_cursor)
            painting->cursor = is_edited
                                   ? rules->cursor
                                   : (struct point){screen->cursor.x, screen->cursor.y - first};
    }
    painting->y = y;
    painting->rows = painted->rows;
    painting->cursor.y -= painted->rows;
}

/* INT_MIN if it has none. */
static int find_row(const struct grid *grid, uint64_t id)
{
    for (int y = grid->rows - 1; y >= -grid->history_count; y--)
        if (grid_row(grid, y)->id == id)
            return y;
    return INT_MIN;
}

static void set_top(struct repainter *repainter, int y, int copy_y)
{
    const struct grid *copy = copy_of(repainter)->grid;
    repainter->copy_top = clamp(copy_y, -copy->history_count, copy->rows - 1);
    repainter->copy_top_id = grid_row(copy, repainter->copy_top)->id;
    repainter->top_id = grid_row(term_screen(repainter->copier->player.term)->grid, y)->id;
}

static int last_used_row(const struct screen *screen)
{
    int y = screen->grid->rows - 1;
    while (y > screen->cursor.y && row_styled_end(screen->grid->screen[y], screen->grid->cols) == 0)
        y--;
    return y;
}

void repaint(struct repainter *repainter)
{
    static const struct row blank;
    const struct term *original = repainter->copier->player.term;
    const struct screen *screen = term_screen(original);
    const struct grid *grid = screen->grid;
    const struct grid *copy = copy_of(repainter)->grid;
    int first = screen->alternate ? 0 : find_row(grid, repainter->top_id);
    struct painting painting = {.y =
                                    screen->alternate ? 0 : find_row(copy, repainter->copy_top_id)};
    first = first == INT_MIN ? 0 : MIN(first, 0);
    painting.y = painting.y == INT_MIN ? repainter->copy_top : painting.y;
    repainter->writer.out = &repainter->text;
    repainter->writer.blanks_concealed = repainter->writer.writes_links = true;
    for (int end = last_used_row(screen), last; first <= end; first = last + 1) {
        for (last = first;
             last < end && last - first < MAX_LINE_ROWS && grid_row(grid, last)->wrapped;)
            last++;
        paint_line(repainter, first, last, &painting);
        if (first <= 0 && !screen->alternate)
            set_top(repainter, first, painting.y - painting.rows);
    }
    for (int y = MAX(painting.y, 0); y < copy->rows; y++)
        if (row_slice_count(grid->screen[y]) == 0)
            paint_row(repainter, &blank, NULL, y);
    struct point cursor = {painting.cursor.x, MAX(painting.y + painting.cursor.y, 0)};
    if (cursor.x != copy_of(repainter)->cursor.x || cursor.y != copy_of(repainter)->cursor.y)
        move_to(repainter, cursor);
    term_write_settings(original, repainter->copier->shown, &repainter->text);
    flush(repainter);
}

void repaint_anew(struct repainter *repainter)
{
    const struct screen *screen = term_screen(repainter->copier->player.term);
    int first = line_first_row(screen->grid, 0);
    if (!screen->alternate)
        set_top(repainter, first, first + copy_of(repainter)->cursor.y - screen->cursor.y);
}
