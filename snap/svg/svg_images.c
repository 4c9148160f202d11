#include "snap/svg/svg_images.h"

#include <stdlib.h>

static void define_image(struct svg *svg, uint64_t key)
{
    const struct metrics *cell = &svg->look->glyphs.cell;
    const struct shown_image *shown = images_find(&svg->look->images, key);

    struct rect box = shown_image_box(shown, cell);
    struct point size = {box.right - box.left, box.bottom - box.top};
    unsigned *id = mem_alloc(1, sizeof *id);
    map_put(&svg->images, key, id);
    *id = (unsigned)svg->images.count;

    /* The tile is a cell larger than the cells that it fills, so that it is never seen to repeat.
     */
    buf_printf(&svg->defs,
               "<pattern id=\"" SVG_ID "i%x\" patternUnits=\"userSpaceOnUse\" width=\"%d\" "
               "height=\"%d\"><image x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" "
               "preserveAspectRatio=\"none\" href=\"data:image/png;base64,",
               *id, MIN(box.right, MAX_PICTURE_SIDE) + 2 * cell->width,
               MIN(box.bottom, MAX_PICTURE_SIDE) + 2 * cell->height, box.left, box.top, size.x,
               size.y);
    shown_image_write_base64(shown, cell, &svg->defs);
    buf_add_string(&svg->defs, "\"/></pattern>\n");
}

void svg_define_images(struct svg *svg, const struct paint *paints, int cols)
{
    for (int x = 0; svg->look->images.has_shown_any && x < cols; x++)
        for (const struct patch *patch = paints[x].patches; patch < paints[x].patches + PATCHES;
             patch++)
            if (patch->image && !map_get(&svg->images, patch->image))
                define_image(svg, patch->image);
}

static bool continues(struct patch first, struct patch next, int distance)
{
    return next.image == first.image && next.line == first.line &&
           next.is_under_text == first.is_under_text && next.column == first.column + distance;
}

static void char_run(const struct svg *svg, struct patch patch, int x, int cells, struct buf *out)
{
    const struct metrics *cell = &svg->look->glyphs.cell;
    int top = (int)patch.line * cell->height;
    buf_printf(out,
               "<path transform=\"translate(%d %d)\" d=\"M%d %dh%dv%dh-%dz\" "
               "shape-rendering=\"crispEdges\" fill=\"url(#" SVG_ID "i%x)\"/>",
               (x - (int)patch.column) * cell->width, -top, (int)patch.column * cell->width, top,
               cells * cell->width, cell->height, cells * cell->width,
               *(const unsigned *)map_get(&svg->images, patch.image));
}

void svg_write_patches(const struct svg *svg, const struct paint *paints, int cols, bool under_text,
                       struct buf *out)
{
    for (int depth = 0; svg->images.count > 0 && depth < PATCHES; depth++) {
        for (int x = 0, end; x < cols; x = end) {
            struct patch patch = paints[x].patches[depth];
            for (end = x + 1; end < cols && continues(patch, paints[end].patches[depth], end - x);)
                end++;
            if (patch.image && patch.is_under_text == under_text)
                char_run(svg, patch, x, end - x, out);
        }
    }
}
