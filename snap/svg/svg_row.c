#include "snap/svg/svg_row.h"

#include <stdlib.h>

#include "snap/svg/svg.h"

static void define_image(struct svg *svg, uint64_t key)
{
    const struct metrics *cell = &svg->look->glyphs.cell;
    const struct shown_image *shown = images_find(&svg->look->images, key);

    struct rect box = shown_image_box(shown, cell);
    struct point size = {box.right - box.left, box.bottom - box.top};
    unsigned *id = mem_alloc(1, sizeof *id);
    map_put(&svg->images, key, id);
    *id = (unsigned)svg->images.count;

    /*
     * The tile is a cell larger than the cells that it fills, so that it is never seen to repeat.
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

static void svg_write_patches(const struct svg *svg, const struct paint *paints, int cols,
                              bool under_text, struct buf *out)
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

/* Past this many, shared words are forgotten and defined again, so that memory stays bounded. */
enum { MAX_SHARED_WORDS = 1 << 14, SHORTEST_SHARED_WORD = 3 };

static void write_backgrounds(struct svg *svg, const struct paint *paints, int cols,
                              const struct ink *ground, struct buf *out)
{
    const struct metrics *cell = &svg->look->glyphs.cell;
    bool any = false;
    for (int x = 0, end = 0; x < cols; x = end) {
        while (end < cols && ink_equal(paints[end].background, paints[x].background))
            end++;
        if (ground && ink_equal(paints[x].background, *ground))
            continue;
        buf_add_string(out, any ? "" : UNSMOOTHED);
        any = true;
        svg_write_rect(svg, (struct rect){x * cell->width, 0, end * cell->width, cell->height},
                       paints[x].background, out);
    }
    buf_add_string(out, any ? "</g>" : "");
}

/* Cells from..to of one layer, which all have a glyph and the same ink. */
struct word {
    const struct paint *paints;
    int layer, from, to;
};

static void write_letters(struct svg *svg, struct word word, int origin, struct buf *out)
{
    int width = svg->look->glyphs.cell.width;
    for (int x = word.from, count; x < word.to; x += count) {
        const struct glyph *glyph = word.paints[x].layers[word.layer].glyph;
        for (count = 1; glyph->stretches && x + count < word.to; count++)
            if (word.paints[x + count].layers[word.layer].glyph != glyph)
                break;
        svg_define_glyph(svg, glyph);
        if (count == 1)
            svg_write_use("", glyph->id, (x - origin) * width, out);
        else
            buf_printf(out, "<use href=\"#" SVG_ID "%x\" transform=\"matrix(%d 0 0 1 %d 0)\"/>",
                       glyph->id, count, (x - origin) * width);
    }
}

static void write_word(struct svg *svg, struct word word, struct buf *out)
{
    if (!svg->shares_words || word.to - word.from < SHORTEST_SHARED_WORD) {
        write_letters(svg, word, 0, out);
        return;
    }
    uint64_t key[2] = {0};
    for (int x = word.from; x < word.to; x++) {
        key[1] = word.paints[x].layers[word.layer].glyph->id;
        key[0] = mem_hash(key, sizeof key);
    }
    /* Most words of a log never come again, so the first time is only noted. */
    unsigned *id = map_get(&svg->words, key[0]);
    if (!id) {
        if (svg->words.count == MAX_SHARED_WORDS)
            map_free(&svg->words, free);
        map_put(&svg->words, key[0], mem_alloc(1, sizeof *id));
        write_letters(svg, word, 0, out);
        return;
    }
    if (!*id) {
        *id = ++svg->word_count;
        struct buf letters = {0};
        write_letters(svg, word, word.from, &letters);
        buf_printf(&svg->defs, "<g id=\"" SVG_ID "w%x\">%s</g>\n", *id, buf_string(&letters));
        buf_free(&letters);
    }
    svg_write_use("w", *id, word.from * svg->look->glyphs.cell.width, out);
}

/* Empties the uses. In a clip, a single one takes the ink itself. */
static void write_inked(struct svg *svg, struct buf *uses, struct ink ink, struct buf *out)
{
    bool is_single = svg->shares_words && !strchr(buf_string(uses) + 1, '<');
    if (is_single)
        buf_add(out, uses->data, uses->length - strlen("/>"));
    else
        buf_add_string(out, "<g");
    svg_write_fill(svg, ink, out);
    if (is_single)
        buf_add_string(out, "/>");
    else
        buf_printf(out, ">%s</g>", buf_string(uses));
    uses->length = 0;
}

static void write_layer(struct svg *svg, const struct paint *paints, int cols, int layer,
                        struct buf *out)
{
    struct buf uses = {0};
    struct ink ink = {{0}};
    for (struct word word = {paints, layer, 0, 0}; word.from < cols; word.from = word.to) {
        const struct layer *first = &paints[word.from].layers[layer];
        word.to = word.from + 1;
        if (!first->glyph)
            continue;
        while (word.to < cols && paints[word.to].layers[layer].glyph &&
               ink_equal(paints[word.to].layers[layer].ink, first->ink))
            word.to++;
        if (uses.length > 0 && !ink_equal(ink, first->ink))
            write_inked(svg, &uses, ink, out);
        ink = first->ink;
        write_word(svg, word, &uses);
    }
    if (uses.length > 0)
        write_inked(svg, &uses, ink, out);
    buf_free(&uses);
}

void svg_write_cells(struct svg *svg, const struct paint *paints, int cols,
                     const struct ink *ground, struct buf *out)
{
    write_backgrounds(svg, paints, cols, ground, out);
    svg_write_patches(svg, paints, cols, true, out);
    for (int layer = 0; layer < LAYER_CURSOR; layer++)
        write_layer(svg, paints, cols, layer, out);
    svg_write_patches(svg, paints, cols, false, out);
    write_layer(svg, paints, cols, LAYER_CURSOR, out);
}

static void write_links(const struct svg *svg, const struct paint *paints, int cols,
                        struct buf *out)
{
    const struct metrics *cell = &svg->look->glyphs.cell;
    for (int x = 0, end = 0; x < cols; x = end) {
        while (end < cols && paints[end].link == paints[x].link)
            end++;
        if (!paints[x].link)
            continue;
        buf_add_string(out, "<a");
        svg_write_attribute("href", links_target(&svg->look->links, paints[x].link), out);
        buf_printf(out, " target=\"_top\"><path d=\"M%d 0H%dV%dH%dz\" fill-opacity=\"0\"/></a>",
                   x * cell->width, end * cell->width, cell->height, x * cell->width);
    }
}

void svg_write_row(struct svg *svg, const struct paint *paints, int cols, struct ink ground,
                   struct buf *out)
{
    svg_write_cells(svg, paints, cols, &ground, out);
    int end = cols;
    while (end > 0 && paints[end - 1].text == ' ')
        end--;
    struct buf text = {0};
    for (int x = 0; x < end; x++) {
        struct cluster cell = glyphs_text(&svg->look->glyphs, paints[x].text);
        cluster_write(&text, &cell);
    }
    svg_write_text(svg, &text, (struct rect){.right = end * svg->look->glyphs.cell.width}, out);
    write_links(svg, paints, cols, out);
    buf_free(&text);
}
