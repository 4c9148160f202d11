#include "snap/svg/svg.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "snap/svg/svg_images.h"

/* Past this many, shared words are forgotten and defined again, so that memory stays bounded. */
enum { MAX_SHARED_WORDS = 1 << 14, SHORTEST_SHARED_WORD = 3 };

/* The value of a map that is only a set. */
static char present;

static void write_escaped(const char *text, size_t length, struct buf *out)
{
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        if (code == '<' || code == '>' || code == '&')
            buf_add_string(out, code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;");
        else
            text_add_code(
                out, code < ' ' || code == 0xfffe || code == 0xffff ? REPLACEMENT_CHARACTER : code);
    }
}

static void write_attribute(const char *name, const char *value, struct buf *out)
{
    buf_printf(out, " %s=\"", name);
    for (size_t length; *value; value += length) {
        length = GREATER(strcspn(value, "\""), 1);
        if (*value == '"')
            buf_add_string(out, "&quot;");
        else
            write_escaped(value, length, out);
    }
    buf_add_char(out, '"');
}

void svg_write_opening(const struct svg *svg, const struct scene *scene, struct point size,
                       const char *kind, struct buf *out)
{
    const char *name = *scene->title.text ? scene->title.text : kind;
    if (svg->look->options.alt)
        name = svg->look->options.alt;
    buf_printf(out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
               "viewBox=\"0 0 %d %d\" id=\"" SVG_ID "\" role=\"img\"",
               size.x, size.y, size.x, size.y);
    write_attribute("aria-label", name, out);
    buf_printf(out, " font-family=\"monospace\" font-size=\"%g\" xml:space=\"preserve\"><title>",
               svg->look->glyphs.cell.em);
    write_escaped(name, strlen(name), out);
    buf_add_string(out, "</title>\n");
}

/* Viewers that know no colour scheme get the fill; the class overrides it for light ones. */
static void write_fill(struct svg *svg, struct ink ink, struct buf *out)
{
    buf_printf(out, " fill=\"#%06x\"", ink.in[0]);
    if (ink.in[1] != ink.in[0]) {
        buf_printf(out, " class=\"l%06x\"", ink.in[1]);
        map_put(&svg->light_inks, ink.in[1], &present);
    }
}

void svg_write_rules(const struct svg *svg, struct buf *out)
{
    buf_add_string(out, "#" SVG_ID " text{white-space:pre}");
    if (svg->light_inks.count == 0)
        return;
    buf_add_string(out, "@media (prefers-color-scheme:light){");
    for (size_t i = 0; i < svg->light_inks.capacity; i++) {
        const struct map_slot *slot = &svg->light_inks.slots[i];
        if (slot->value)
            buf_printf(out, ".l%06x{fill:#%06x}", (rgb)slot->key, (rgb)slot->key);
    }
    buf_add_char(out, '}');
}

/* In hundredths, as short as path data allows. */
static void write_number(long hundredths, struct buf *out)
{
    char last = out->data[out->length - 1];
    if (hundredths < 0 || (last >= '0' && last <= '9'))
        buf_add_char(out, hundredths < 0 ? '-' : ' ');
    hundredths = labs(hundredths);
    if (hundredths >= 100 || hundredths == 0)
        buf_printf(out, "%ld", hundredths / 100);
    if (hundredths % 10)
        buf_printf(out, ".%02ld", hundredths % 100);
    else if (hundredths % 100)
        buf_printf(out, ".%ld", hundredths % 100 / 10);
}

void svg_write_path(const struct path *path, struct buf *out)
{
    long x = 0;
    long y = 0;
    char previous = 0;
    for (const struct path_step *step = path->steps; step < path->steps + path->count; step++) {
        int count = step_points(step);
        long end_x = lround(step->points[count - 1].x * 100);
        long end_y = lround(step->points[count - 1].y * 100);
        char verb = (char)(step->verb - 'A' + 'a');
        if (verb == 'l' && (end_x == x || end_y == y))
            verb = end_y == y ? 'h' : 'v';
        buf_add(out, &verb, verb != previous || verb == 'm');
        for (int i = 0; i < count; i++) {
            if (verb != 'v')
                write_number(lround(step->points[i].x * 100) - x, out);
            if (verb != 'h')
                write_number(lround(step->points[i].y * 100) - y, out);
        }
        previous = verb;
        x = end_x;
        y = end_y;
    }
}

static void define_glyph(struct svg *svg, const struct glyph *glyph)
{
    struct buf *defs = &svg->defs;
    const struct emoji *emoji = glyph->emoji;
    if (map_get(&svg->defined, glyph->id))
        return;
    map_put(&svg->defined, glyph->id, &present);
    if (emoji) {
        buf_printf(defs,
                   "<image id=\"" SVG_ID "%x\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" "
                   "href=\"data:image/png;base64,",
                   glyph->id, emoji->left, emoji->top, emoji->bitmap.width, emoji->bitmap.height);
        text_add_base64(defs, emoji->png.data, emoji->png.length);
    } else {
        /* Unsmoothed, blocks join at any zoom; but a thin line would vanish when scaled down. */
        buf_printf(defs, "<path id=\"" SVG_ID "%x\"%s", glyph->id,
                   glyph->is_block ? " shape-rendering=\"crispEdges\"" : "");
        if (glyph->opacity < 255)
            buf_printf(defs, " fill-opacity=\"%.3f\"", glyph->opacity / 255.0);
        buf_add_string(defs, " d=\"");
        svg_write_path(&glyph->path, defs);
    }
    buf_add_string(defs, "\"/>\n");
}

static void write_use(const char *kind, unsigned id, int x, struct buf *out)
{
    buf_printf(out,
               x ? "<use href=\"#" SVG_ID "%s%x\" x=\"%d\"/>" : "<use href=\"#" SVG_ID "%s%x\"/>",
               kind, id, x);
}

static void write_text(const struct svg *svg, const struct buf *text, struct rect area,
                       struct buf *out)
{
    if (text->length == 0)
        return;
    buf_printf(out, area.left ? "<text x=\"%d\"" : "<text", area.left);
    buf_printf(out, " y=\"%d\" textLength=\"%d\" fill-opacity=\"0\">",
               area.top + svg->look->glyphs.cell.baseline, area.right - area.left);
    write_escaped(text->data, text->length, out);
    buf_add_string(out, "</text>");
}

void svg_write_rect(struct svg *svg, struct rect area, struct ink ink, struct buf *out)
{
    buf_printf(out, "<path d=\"M%d %dH%dV%dH%dz\"", area.left, area.top, area.right, area.bottom,
               area.left);
    write_fill(svg, ink, out);
    buf_add_string(out, "/>");
}

static void write_panel(struct svg *svg, const struct panel *panel, struct buf *out)
{
    struct rect area = panel->area;
    int top = panel->top_radius;
    int bottom = panel->bottom_radius;
    if (top == 0 && bottom == 0) {
        svg_write_rect(svg, area, panel->ink, out);
        return;
    }
    buf_printf(out, "<path d=\"M%d %da%d %d 0 0 1 %d %dH%da%d %d 0 0 1 %d %d", area.left,
               area.top + top, top, top, top, -top, area.right - top, top, top, top, top);
    buf_printf(out, "V%da%d %d 0 0 1 %d %dH%da%d %d 0 0 1 %d %dz\"", area.bottom - bottom, bottom,
               bottom, -bottom, bottom, area.left + bottom, bottom, bottom, -bottom, -bottom);
    write_fill(svg, panel->ink, out);
    buf_add_string(out, "/>");
}

static void write_inscription(struct svg *svg, const struct inscription *words, struct buf *out)
{
    buf_printf(out, "<g transform=\"translate(0 %d)\"", words->area.top);
    write_fill(svg, words->ink, out);
    buf_add_char(out, '>');
    for (size_t i = 0; i < words->count; i++) {
        define_glyph(svg, words->glyphs[i].glyph);
        write_use("", words->glyphs[i].glyph->id, words->glyphs[i].x, out);
    }
    buf_add_string(out, "</g>");
    write_text(svg, &words->text, words->area, out);
}

void svg_write_decor(struct svg *svg, const struct decor *decor, struct buf *out)
{
    for (size_t i = 0; i < decor->panel_count; i++)
        write_panel(svg, &decor->panels[i], out);
    for (size_t i = 0; i < decor->inscription_count; i++)
        write_inscription(svg, &decor->inscriptions[i], out);
}

void svg_write_backdrop(struct svg *svg, const struct scene *scene, struct buf *out)
{
    const rgb *ends = svg->look->backdrop;
    if (svg->look->options.frame.background) {
        if (!svg->has_gradient)
            buf_printf(&svg->defs,
                       "<linearGradient id=\"" SVG_ID
                       "k\" x2=\"0\" y2=\"1\"><stop stop-color=\"#%06x\"/>"
                       "<stop offset=\"1\" stop-color=\"#%06x\"/></linearGradient>\n",
                       ends[0], ends[1]);
        svg->has_gradient = true;
        buf_printf(out, "<path d=\"M0 0H%dV%dH0z\" fill=\"url(#" SVG_ID "k)\"/>",
                   scene->layout.width, scene->layout.height);
    }
    if (scene->chrome.shadow_count == 0)
        return;
    buf_printf(out, "<g fill-opacity=\"%.4f\">", SHADOW_OPACITY / 255.0);
    for (int i = 0; i < scene->chrome.shadow_count; i++)
        write_panel(svg, &scene->chrome.shadow[i], out);
    buf_add_string(out, "</g>");
}

/* At any zoom, smoothed edges would show as seams between cells. */
#define UNSMOOTHED "<g shape-rendering=\"crispEdges\">"

void svg_write_mask(struct svg *svg, struct rect area, struct ink ink, struct buf *out)
{
    buf_add_string(out, UNSMOOTHED);
    svg_write_rect(svg, area, ink, out);
    buf_add_string(out, "</g>");
}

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
        define_glyph(svg, glyph);
        if (count == 1)
            write_use("", glyph->id, (x - origin) * width, out);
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
    write_use("w", *id, word.from * svg->look->glyphs.cell.width, out);
}

/* Empties the uses. In a clip, a single one takes the ink itself. */
static void write_inked(struct svg *svg, struct buf *uses, struct ink ink, struct buf *out)
{
    bool is_single = svg->shares_words && !strchr(buf_string(uses) + 1, '<');
    if (is_single)
        buf_add(out, uses->data, uses->length - strlen("/>"));
    else
        buf_add_string(out, "<g");
    write_fill(svg, ink, out);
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
        write_attribute("href", links_target(&svg->look->links, paints[x].link), out);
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
    write_text(svg, &text, (struct rect){.right = end * svg->look->glyphs.cell.width}, out);
    write_links(svg, paints, cols, out);
    buf_free(&text);
}

void svg_free(struct svg *svg)
{
    buf_free(&svg->defs);
    map_free(&svg->defined, NULL);
    map_free(&svg->light_inks, NULL);
    map_free(&svg->images, free);
    map_free(&svg->words, free);
}
