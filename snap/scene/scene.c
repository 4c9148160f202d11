#include "snap/scene/scene.h"

#include <stdlib.h>

/* The source of a row that lies below the screen; no real row has this revision. */
#define BELOW_THE_SCREEN UINT64_MAX

bool scene_init(struct scene *scene, struct look *look, struct rect view, struct footer_plan footer,
                struct error *err)
{
    *scene = (struct scene){
        .look = look, .view = view, .cursor_row = -1, .scrolled_back = look->options.scrolled_back};
    struct size cells = {view.right - view.left, view.bottom - view.top};
    if (!layout_plan(&scene->layout, look, cells, footer, err))
        return false;
    scene->cols = cells.cols;
    scene->rows = cells.rows;
    scene->lines = mem_alloc(cells.rows, sizeof *scene->lines);
    scene->spare = mem_alloc(cells.cols, sizeof *scene->spare);
    scene->blink_row = mem_alloc(cells.cols, sizeof *scene->blink_row);
    for (int y = 0; y < cells.rows; y++)
        scene->lines[y].paints = mem_alloc(cells.cols, sizeof(struct paint));
    return true;
}

void scene_free(struct scene *scene)
{
    for (int y = 0; y < scene->rows; y++)
        free(scene->lines[y].paints);
    free(scene->lines);
    free(scene->spare);
    free(scene->blink_row);
    decor_free(&scene->chrome.window);
    decor_free(&scene->footer);
    *scene = (struct scene){0};
}

struct shown_cell {
    uint32_t text;
    struct style style;
};

static struct layer make_layer(const struct glyph *glyph, struct ink ink)
{
    return (struct layer){glyph, glyph && !glyph->emoji ? ink : (struct ink){{0}}};
}

static void paint_cell(struct paint *paint, struct glyphs *glyphs, const struct shown_cell *cell,
                       int width, const struct inks *inks)
{
    unsigned attrs = cell->style.attrs;
    *paint = (struct paint){.background = inks->bg, .text = ' '};
    if (attrs & ATTR_CONCEAL)
        return;
    paint->text = cell->text;
    enum face face = (attrs & ATTR_BOLD ? FACE_BOLD : 0) | (attrs & ATTR_ITALIC ? FACE_ITALIC : 0);
    paint->layers[LAYER_TEXT] =
        make_layer(glyph_for_text(glyphs, cell->text, face, width), inks->fg);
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
static inline struct shown_cell visible_cell(const struct scene *scene, const struct row *row,
                                             int x)
{
    struct shown_cell cell = {glyphs_number_text(&scene->look->glyphs, row, x), row_style(row, x)};
    if ((x == scene->view.left && cell.text == CELL_TAIL) ||
        (x == scene->view.right - 1 && row_cell_width(row, x) == 2))
        cell.text = ' ';
    return cell;
}

static void paint_cursor(struct scene *scene, const struct screen *screen, const struct row *row)
{
    struct glyphs *glyphs = &scene->look->glyphs;
    int first = screen->cursor.x - (row_text(row, screen->cursor.x) == CELL_TAIL);
    int end = first + (screen->cursor_shape == CURSOR_BAR ? 1 : row_cell_width(row, first));
    for (int x = GREATER(first, scene->view.left); x < LESSER(end, scene->view.right); x++) {
        struct paint *paint = &scene->spare[x - scene->view.left];
        struct shown_cell cell = visible_cell(scene, row, x);
        struct inks inks = inks_for_cursor(scene->look, screen,
                                           inks_for_style(scene->look, screen, &cell.style, false));
        enum decoration shape =
            screen->cursor_shape == CURSOR_BAR ? DECOR_BAR_CURSOR : DECOR_UNDERLINE_CURSOR;
        if (screen->cursor_shape == CURSOR_BLOCK)
            paint_cell(paint, glyphs, &cell, row_cell_width(row, x), &inks);
        else
            paint->layers[LAYER_CURSOR] = make_layer(glyph_for_decoration(glyphs, shape), inks.bg);
    }
}

static void paint_row(struct scene *scene, const struct screen *screen, const struct row *row,
                      struct inks plain)
{
    struct style style = {0};
    struct inks inks = plain;
    bool is_fill = false;
    int end =
        row ? clamp(row_styled_end(row, screen->grid->cols), scene->view.left, scene->view.right)
            : scene->view.left;
    for (int x = end; x < scene->view.right; x++)
        scene->spare[x - scene->view.left] = (struct paint){.background = plain.bg, .text = ' '};
    for (int x = scene->view.left; x < end; x++) {
        struct shown_cell cell = visible_cell(scene, row, x);
        bool fills = cell.text > 0x7f && shape_is_fill(cell.text);
        if (!style_equal(&cell.style, &style) || fills != is_fill)
            inks = inks_for_style(scene->look, screen, &cell.style, fills);
        style = cell.style;
        is_fill = fills;
        paint_cell(&scene->spare[x - scene->view.left], &scene->look->glyphs, &cell,
                   row_cell_width(row, x), &inks);
    }
}

static bool update_row(struct scene *scene, const struct screen *screen, int y, struct inks plain)
{
    struct scene_row *line = &scene->lines[y - scene->view.top];
    int from = y - LESSER(scene->scrolled_back, screen->grid->history_count);
    const struct row *row = y < screen->grid->rows ? grid_row(screen->grid, from) : NULL;
    uint64_t source = row ? row->revision : BELOW_THE_SCREEN;
    bool has_cursor =
        row && from == screen->cursor.y && screen->cursor_visible && scene->look->options.cursor;
    int cursor = has_cursor ? (screen->cursor.x + 1) << 2 | (int)screen->cursor_shape : 0;
    if (has_cursor)
        scene->cursor_row = y - scene->view.top;
    if (source == line->source && cursor == line->cursor)
        return false;
    line->source = source;
    line->cursor = cursor;
    paint_row(scene, screen, row, plain);
    if (has_cursor) {
        memcpy(scene->blink_row, scene->spare, scene->cols * sizeof(struct paint));
        paint_cursor(scene, screen, row);
    }
    if (line->revision &&
        memcmp(scene->spare, line->paints, scene->cols * sizeof(struct paint)) == 0)
        return false;
    struct paint *fresh = scene->spare;
    scene->spare = line->paints;
    line->paints = fresh;
    line->revision++;
    return true;
}

bool scene_blink(struct scene *scene, bool is_lit)
{
    if (scene->cursor_row < 0 || is_lit != scene->is_unlit)
        return false;
    struct scene_row *line = &scene->lines[scene->cursor_row];
    struct paint *other = scene->blink_row;
    scene->blink_row = line->paints;
    line->paints = other;
    line->revision++;
    scene->is_unlit = !is_lit;
    return true;
}

const struct paint *scene_bare_row(const struct scene *scene, int y)
{
    return y == scene->cursor_row && !scene->is_unlit ? scene->blink_row : scene->lines[y].paints;
}

struct rect scene_cursor_cells(const struct scene *scene)
{
    int y = scene->cursor_row;
    struct rect cells = {scene->cols, y, 0, y + 1};
    for (int x = 0; y >= 0 && x < scene->cols; x++)
        if (memcmp(&scene->blink_row[x], &scene->lines[y].paints[x], sizeof(struct paint)) != 0)
            cells = rect_union(cells, (struct rect){x, y, x + 1, y + 1});
    return cells;
}

bool scene_update(struct scene *scene, const struct screen *screen, const char *title)
{
    struct look *look = scene->look;
    if (scene->reverse_video != screen->reverse_video ||
        memcmp(scene->colors, screen->colors, sizeof scene->colors) != 0) {
        memcpy(scene->colors, screen->colors, sizeof scene->colors);
        scene->reverse_video = screen->reverse_video;
        for (int y = 0; y < scene->rows; y++)
            scene->lines[y].source = 0;
    }
    if (!title)
        title = look->options.title                           ? look->options.title
                : *screen->title.text || !look->default_title ? screen->title.text
                                                              : look->default_title;
    scene->plain = inks_for_style(look, screen, &(struct style){0}, false);
    uint64_t before = scene->chrome.window.revision;
    chrome_update(&scene->chrome, look, &scene->layout, scene->plain, title);
    bool changed = scene->chrome.window.revision != before;
    bool was_unlit = scene->is_unlit;
    scene_blink(scene, true);
    scene->cursor_row = -1;
    for (int y = scene->view.top; y < scene->view.bottom; y++)
        changed |= update_row(scene, screen, y, scene->plain);
    scene_blink(scene, changed || !was_unlit);
    return changed;
}

bool scene_set_footer(struct scene *scene, const struct footer_text *text)
{
    uint64_t before = scene->footer.revision;
    footer_update(&scene->footer, scene->look, &scene->layout, scene->cols, scene->plain, text);
    return scene->footer.revision != before;
}
