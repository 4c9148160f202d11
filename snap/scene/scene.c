#include "snap/scene/scene.h"
#include "formats/base/text.h"
#include "replay/term/term.h"
#include "snap/scene/painter.h"

#include <stdlib.h>

/* The source of a row that lies below the screen; no real row has this revision. */
#define BELOW_THE_SCREEN UINT64_MAX

enum { MAX_HEADING_ROWS = 8 };

/* A longer command is cut at its last row. */
static void write_heading(struct scene *scene, const char *command, int cols)
{
    struct buf text = {0};
    buf_add_string(&text, STYLED_HEADING_PROMPT);
    text_add_printable(&text, command);
    scene->heading = term_new((struct size){cols, MAX_HEADING_ROWS});
    const struct screen *screen = term_screen(scene->heading);
    const struct point last = {cols - 2, MAX_HEADING_ROWS - 1};
    size_t at = 0;
    while (at < text.length && (screen->cursor.y < last.y || screen->cursor.x < last.x)) {
        size_t length = text_decode(text.data + at, text.length - at, &(uint32_t){0});
        term_write(scene->heading, 0, text.data + at, length);
        at += length;
    }
    if (at < text.length)
        term_write(scene->heading, 0, "…", strlen("…"));
    scene->heading_rows = screen->cursor.y + 1;
    buf_free(&text);
}

bool scene_init(struct scene *scene, struct look *look, struct rect view, struct footer_plan footer,
                struct error *err)
{
    *scene = (struct scene){.look = look,
                            .view = view,
                            .cursor_row = -1,
                            .pointer.y = -1,
                            .scrolled_back = look->options.scrolled_back};
    struct size cells = {view.right - view.left, view.bottom - view.top};
    if (look->command)
        write_heading(scene, look->command, cells.cols);
    cells.rows += scene->heading_rows;
    if (!layout_plan(&scene->layout, look, cells, footer, err)) {
        scene_free(scene);
        return false;
    }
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
    term_free(scene->heading);
    free(scene->spare);
    free(scene->blink_row);
    decor_free(&scene->chrome.window);
    decor_free(&scene->footer);
    *scene = (struct scene){0};
}

int scene_source_row(const struct scene *scene, const struct screen *screen, int y)
{
    return y < screen->grid->rows ? y - MIN(scene->scrolled_back, screen->grid->history_count) : y;
}

/* Highlighting can change with the other rows of a wrapped line. */
static bool may_change_with_others(const struct painter *painter, int y)
{
    const struct grid *grid = painter->screen->grid;
    return painter->highlights && y < grid->rows &&
           (grid_row(grid, y)->wrapped || line_first_row(grid, y) < y);
}

/* Shows row y of the painter's screen at that place. */
static bool update_row(struct scene *scene, const struct painter *painter, int y, int place)
{
    const struct screen *screen = painter->screen;
    struct scene_row *line = &scene->lines[place];
    uint64_t source =
        y < screen->grid->rows ? grid_row(screen->grid, y)->revision : BELOW_THE_SCREEN;
    bool has_cursor = place >= scene->heading_rows && y == screen->cursor.y &&
                      screen->cursor_visible && scene->look->options.cursor;
    int cursor = has_cursor ? (screen->cursor.x + 1) << 2 | (int)screen->cursor_shape : 0;
    if (has_cursor)
        scene->cursor_row = place;
    bool has_pointer = place >= scene->heading_rows && y == scene->pointer.y;
    int pointer = has_pointer ? scene->pointer.x + 1 : 0;
    if (source == line->source && cursor == line->cursor && pointer == line->pointer &&
        !may_change_with_others(painter, y))
        return false;
    line->source = source;
    line->cursor = cursor;
    line->pointer = pointer;
    paint_row(painter, y, has_cursor ? scene->blink_row : scene->spare);
    if (has_cursor)
        paint_row_with_cursor(painter, scene->spare);
    if (has_pointer)
        paint_pointer(painter, scene->pointer.x, scene->spare);
    if (has_pointer && has_cursor)
        paint_pointer(painter, scene->pointer.x, scene->blink_row);
    if (line->revision &&
        memcmp(scene->spare, line->paints, scene->cols * sizeof(struct paint)) == 0)
        return false;
    struct paint *fresh = scene->spare;
    scene->spare = line->paints;
    line->paints = fresh;
    line->revision++;
    return true;
}

static bool update_rows(struct scene *scene, const struct screen *screen)
{
    struct look *look = scene->look;
    struct painter painter = {look,        screen,       scene->view.left,
                              scene->cols, scene->plain, look->options.highlight != NULL};
    bool changed = false;
    highlight_forget(&look->highlight);
    scene->cursor_row = -1;
    for (int y = scene->view.top; y < scene->view.bottom; y++)
        changed |= update_row(scene, &painter, scene_source_row(scene, screen, y),
                              scene->heading_rows + y - scene->view.top);
    if (!scene->heading)
        return changed;
    /* It takes the colours that the program has set. */
    struct screen heading = *screen;
    heading.grid = term_screen(scene->heading)->grid;
    painter = (struct painter){look, &heading, 0, scene->cols, scene->plain, false};
    for (int y = 0; y < scene->heading_rows; y++)
        changed |= update_row(scene, &painter, y, y);
    return changed;
}

static void keep_images(const struct scene *scene, const struct paint *paints)
{
    for (int x = 0; x < scene->cols; x++)
        for (int i = 0; i < PATCHES; i++)
            if (paints[x].patches[i].image)
                images_find(&scene->look->images, paints[x].patches[i].image)->is_kept = true;
}

void scene_sweep_images(const struct scene *scene)
{
    if (!images_need_sweep(&scene->look->images))
        return;
    for (int y = 0; y < scene->rows; y++)
        keep_images(scene, scene->lines[y].paints);
    images_sweep(&scene->look->images);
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
    if (look->options.window)
        snprintf(scene->title.text, sizeof scene->title.text, "%s", title);
    if (look->options.images)
        look->images.faults |= screen->image_store->faults;
    scene->plain = inks_for_style(look, screen, &(struct style){0}, false);
    uint64_t before = scene->chrome.window.revision;
    chrome_update(&scene->chrome, look, &scene->layout, scene->plain, title);
    bool changed = scene->chrome.window.revision != before;
    bool was_unlit = scene->is_unlit;
    scene_blink(scene, true);
    changed |= update_rows(scene, screen);
    scene_blink(scene, changed || !was_unlit);
    return changed;
}

bool scene_set_footer(struct scene *scene, const struct footer_text *text)
{
    uint64_t before = scene->footer.revision;
    footer_update(&scene->footer, scene->look, &scene->layout, scene->cols, scene->plain, text);
    return scene->footer.revision != before;
}
