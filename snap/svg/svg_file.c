#include "snap/svg/svg_file.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "snap/stamp.h"
#include "snap/svg/svg.h"
#include "snap/svg/svg_row.h"

#define ROW_OPENING "<g data-row=\""

static void write_scene(struct svg *svg, const struct placed_scene *placed, struct buf *out)
{
    const struct scene *scene = &placed->scene;
    buf_printf(out, "<g transform=\"translate(%d %d)\">", placed->at.x, placed->at.y);
    svg_write_backdrop(svg, scene, out);
    svg_write_decor(svg, &scene->chrome.window, out);
    buf_add_char(out, '\n');
    for (int y = 0; y < scene->rows; y++) {
        size_t before = out->length;
        buf_printf(out, ROW_OPENING "%d\" transform=\"translate(%d %d)\">",
                   scene->view.top + y - scene->heading_rows, scene->layout.grid.x,
                   scene->layout.grid.y + y * scene->look->glyphs.cell.height);
        size_t opened = out->length;
        svg_define_images(svg, scene->lines[y].paints, scene->cols);
        svg_write_row(svg, scene->lines[y].paints, scene->cols, scene->chrome.background, out);
        if (out->length == opened)
            out->length = before;
        else
            buf_add_string(out, "</g>\n");
    }
    buf_add_string(out, "</g>\n");
}

/* The definitions come last, so that the first line that differs is the row that does. */
static void write_document(const struct picture *picture, struct buf *out)
{
    struct svg svg = {.look = picture->scenes[0].scene.look};
    svg_write_opening(&svg, &picture->scenes[picture->count - 1].scene,
                      (struct point){picture->width, picture->height}, "Terminal screen", out);
    if (picture->has_backdrop)
        svg_write_rect(&svg, (struct rect){0, 0, picture->width, picture->height},
                       picture->backdrop, out);
    for (size_t i = 0; i < picture->count; i++)
        write_scene(&svg, &picture->scenes[i], out);
    buf_printf(out, "<defs>\n%s</defs>\n<style>", buf_string(&svg.defs));
    svg_write_rules(&svg, out);
    buf_printf(out, "</style>\n<metadata>%s</metadata>\n</svg>\n", stamp_of(picture).text);
    svg_free(&svg);
}

void svg_file_write(const struct picture *picture, FILE *file)
{
    struct buf document = {0};
    write_document(picture, &document);
    svg_ids_settle(&document);
    buf_flush(&document, file);
    buf_free(&document);
}

static int row_of_line(const char *line)
{
    return text_starts_with(line, ROW_OPENING) ? (int)strtol(line + strlen(ROW_OPENING), NULL, 10)
                                               : MAX_SCREEN_SIDE;
}

static bool compare_documents(struct buf *ours, struct buf *stored, const char *path,
                              struct error *err)
{
    const char *a = buf_string(ours);
    const char *b = buf_string(stored);
    size_t line = 1;
    size_t line_start = 0;
    size_t at = 0;
    for (; at < ours->length && at < stored->length && a[at] == b[at]; at++) {
        line += a[at] == '\n';
        line_start = a[at] == '\n' ? at + 1 : line_start;
    }
    if (at == ours->length && at == stored->length)
        return true;
    int row = MIN(row_of_line(a + line_start), row_of_line(b + line_start));
    char place[48] = "";
    if (row < MAX_SCREEN_SIDE)
        snprintf(place, sizeof place, " (row %d of the screen)", row);
    return fail_with(err, STATUS_NO_MATCH, "%s is out of date: it first differs at line %zu%s",
                     path, line, place);
}

/* Ids depend on the whole document, so with our own every change would show on the first line. */
static void take_ids_of(struct buf *ours, struct buf *stored)
{
    const char *prefix = text_after(strstr(buf_string(stored), " id=\""), " id=\"");
    if (prefix && strlen(prefix) >= SVG_ID_LENGTH)
        svg_ids_replace(ours, prefix);
}

bool svg_file_compare(const struct picture *picture, const char *path, struct error *err)
{
    struct buf ours = {0};
    struct buf stored = {0};
    write_document(picture, &ours);
    /* A file that is too long has still been read far enough to tell where it differs. */
    bool readable = buf_read_file(&stored, path, ours.length, err) || stored.length > ours.length;
    take_ids_of(&ours, &stored);
    bool same = readable && compare_documents(&ours, &stored, path, err);
    buf_free(&ours);
    buf_free(&stored);
    return same;
}
