#include "snap/scene/painter.h"

#include <stdlib.h>

#include "snap/scene/typeset.h"

struct shown_cell {
    uint32_t text;
    struct style style;
    int width; /* that its glyph may take */
};

static void paint_cell(struct paint *paint, struct glyphs *glyphs, const struct shown_cell *cell,
                       const struct inks *inks)
{
    unsigned attrs = cell->style.attrs;
    *paint = (struct paint){.background = inks->bg, .text = ' '};
    if (attrs & ATTR_CONCEAL)
        return;
    paint->text = cell->text;
    enum face face = (attrs & ATTR_BOLD ? FACE_BOLD : 0) | (attrs & ATTR_ITALIC ? FACE_ITALIC : 0);
    paint->layers[LAYER_TEXT] =
        make_layer(glyph_for_text(glyphs, cell->text, face, cell->width), inks->fg);
    if (attrs & ATTR_UNDERLINE)
        paint->layers[LAYER_UNDERLINE] =
            make_layer(glyph_for_decoration(glyphs, DECOR_UNDERLINE + cell->style.underline_shape),
                       inks->underline);
    if (attrs & (ATTR_STRIKE | ATTR_OVERLINE)) {
        enum decoration lines = !(attrs & ATTR_OVERLINE) ? DECOR_STRIKE
                                : attrs & ATTR_STRIKE    ? DECOR_STRIKE_AND_OVERLINE
                                                         : DECOR_OVERLINE;
        paint->layers[LAYER_LINES] = make_layer(glyph_for_decoration(glyphs, lines), inks->fg);
    }
}

/* Half of a wide character at the edge of the view is left blank. */
static inline struct shown_cell visible_cell(const struct painter *painter, const struct row *row,
                                             int x)
{
    struct shown_cell cell = {glyphs_number_text(&painter->look->glyphs, row, x), row_style(row, x),
                              row_cell_width(row, x)};
    bool is_last = x == painter->left + painter->cols - 1;
    if ((x == painter->left && cell.text == CELL_TAIL) || (is_last && cell.width == 2))
        cell.text = ' ';
    if (code_is_icon(cell.text) && !is_last && row_text(row, x + 1) == ' ')
        cell.width = 2;
    return cell;
}

static void paint_text(const struct painter *painter, const struct row *row, const bool *marks,
                       struct paint *paints)
{
    struct look *look = painter->look;
    struct style style = {0};
    struct inks inks = painter->plain;
    bool is_fill = false;
    int end = MIN(row_styled_end(row, painter->screen->grid->cols), painter->left + painter->cols);
    for (int x = painter->left; x < end; x++) {
        struct paint *paint = &paints[x - painter->left];
        struct shown_cell cell = visible_cell(painter, row, x);
        bool fills = cell.text > 0x7f && shape_is_fill(cell.text);
        if (!style_equal(&cell.style, &style) || fills != is_fill)
            inks = inks_for_style(look, painter->screen, &cell.style, fills);
        style = cell.style;
        is_fill = fills;
        struct inks shown = marks ? inks_for_highlight(look, inks, painter->plain, marks[x]) : inks;
        paint_cell(paint, &look->glyphs, &cell, &shown);
        if (row->extras && look->keeps_links && !(style.attrs & ATTR_CONCEAL))
            paint->link = links_number(&look->links, row_link(row, x));
    }
}

struct stacked {
    const struct placement *placement;
    const struct image_slice *slice;
};

/* The lowest first: by z, and then by age. */
static int compare_stacked(const void *first, const void *second)
{
    const struct placement *a = ((const struct stacked *)first)->placement;
    const struct placement *b = ((const struct stacked *)second)->placement;
    if (a->z != b->z)
        return a->z < b->z ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void paint_slice(const struct painter *painter, struct stacked item, struct paint *paints)
{
    int from = MAX(item.slice->from, painter->left);
    int to = MIN(item.slice->to, painter->left + painter->cols);
    uint64_t key = from < to ? images_show(&painter->look->images, painter->screen->image_store,
                                           item.placement)
                             : 0;
    for (int x = from; key && x < to; x++) {
        struct patch *patches = paints[x - painter->left].patches;
        patches[0] = patches[1];
        patches[1] =
            (struct patch){key, x - item.slice->left, item.slice->line, item.placement->z < 0};
    }
}

static void paint_images(const struct painter *painter, const struct row *row, struct paint *paints)
{
    struct stacked stack[MAX_ROW_SLICES];
    size_t count = 0;
    for (size_t i = 0; i < row_slice_count(row); i++) {
        const struct image_slice *slice = &row->extras->slices[i];
        stack[count] = (struct stacked){
            image_store_placement(painter->screen->image_store, slice->placement), slice};
        count += stack[count].placement != NULL;
    }
    qsort(stack, count, sizeof *stack, compare_stacked);
    for (size_t i = 0; i < count; i++)
        paint_slice(painter, stack[i], paints);
}

/* Returns the place among the paints of the screen's column `apart`, or -1. */
static int paint_apart(const struct painter *painter, int y, int apart, struct paint *paints)
{
    const struct grid *grid = painter->screen->grid;
    for (int x = 0; x < painter->cols; x++)
        paints[x] = (struct paint){.background = painter->plain.bg, .text = ' '};
    if (y >= grid->rows)
        return -1;
    const struct row *row = grid_row(grid, y);
    bool *marks = painter->highlights ? mem_alloc(MAX_SCREEN_SIDE + 1, sizeof *marks) : NULL;
    if (marks)
        highlight_mark_row(&painter->look->highlight, grid, y, marks);
    paint_text(painter, row, marks, paints);
    free(marks);
    apart -= painter->left;
    apart = typeset_row(painter->look, paints, painter->cols,
                        apart >= 0 && apart < painter->cols ? apart : -1);
    if (painter->look->options.images && row_slice_count(row) > 0)
        paint_images(painter, row, paints);
    return apart;
}

void paint_row(const struct painter *painter, int y, struct paint *paints)
{
    paint_apart(painter, y, -1, paints);
}

static void put_block_cursor(struct paint *paint, struct inks inks)
{
    paint->background = inks.bg;
    for (int i = 0; i < LAYER_CURSOR; i++)
        paint->layers[i] = make_layer(paint->layers[i].glyph, inks.fg);
}

void paint_row_with_cursor(const struct painter *painter, struct paint *paints)
{
    const struct screen *screen = painter->screen;
    const struct row *row = screen->grid->screen[screen->cursor.y];
    int first = screen->cursor.x - (row_text(row, screen->cursor.x) == CELL_TAIL);
    int width = screen->cursor_shape == CURSOR_BAR ? 1 : row_cell_width(row, first);
    /* Of a wide one at the left edge, only the second half shows. */
    if (first == painter->left - 1 && width == 2) {
        first++;
        width--;
    }
    struct style style = row_style(row, first);
    struct inks inks = inks_for_cursor(painter->look, screen,
                                       inks_for_style(painter->look, screen, &style, false));
    enum decoration shape =
        screen->cursor_shape == CURSOR_BAR ? DECOR_BAR_CURSOR : DECOR_UNDERLINE_CURSOR;
    int place = paint_apart(painter, screen->cursor.y, first, paints);
    for (int x = place; place >= 0 && x < MIN(place + width, painter->cols); x++) {
        if (screen->cursor_shape == CURSOR_BLOCK)
            put_block_cursor(&paints[x], inks);
        else
            paints[x].layers[LAYER_CURSOR] =
                make_layer(glyph_for_decoration(&painter->look->glyphs, shape), inks.bg);
    }
}

void paint_pointer(const struct painter *painter, int x, struct paint *paints)
{
    static const struct ink yellow = {{0xffd33d, 0xffd33d}};
    if (x < painter->left || x >= painter->left + painter->cols)
        return;
    struct paint *paint = &paints[x - painter->left];
    *paint = (struct paint){.background = yellow, .text = paint->text};
    paint->layers[LAYER_LINES] = make_layer(
        glyph_for_decoration(&painter->look->glyphs, DECOR_POINTER), (struct ink){{0, 0}});
}
