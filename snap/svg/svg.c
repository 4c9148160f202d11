#include "snap/svg/svg.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/markup.h"
#include "formats/base/text.h"

/* The value of a map that is only a set. */
static char present;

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
    svg_write_attribute("aria-label", name, out);
    buf_printf(out, " font-family=\"monospace\" font-size=\"%g\" xml:space=\"preserve\"><title>",
               svg->look->glyphs.cell.em);
    markup_add_text(out, IN_SVG, name, strlen(name));
    buf_add_string(out, "</title>\n");
}

/* Viewers that know no colour scheme get the fill; the class overrides it for light ones. */
void svg_write_fill(struct svg *svg, struct ink ink, struct buf *out)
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

void svg_define_glyph(struct svg *svg, const struct glyph *glyph)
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

void svg_write_use(const char *kind, unsigned id, int x, struct buf *out)
{
    buf_printf(out,
               x ? "<use href=\"#" SVG_ID "%s%x\" x=\"%d\"/>" : "<use href=\"#" SVG_ID "%s%x\"/>",
               kind, id, x);
}

void svg_write_text(const struct svg *svg, const struct buf *text, struct rect area,
                    struct buf *out)
{
    if (text->length == 0)
        return;
    buf_printf(out, area.left ? "<text x=\"%d\"" : "<text", area.left);
    buf_printf(out, " y=\"%d\" textLength=\"%d\" fill-opacity=\"0\">",
               area.top + svg->look->glyphs.cell.baseline, area.right - area.left);
    markup_add_text(out, IN_SVG, text->data, text->length);
    buf_add_string(out, "</text>");
}

void svg_write_rect(struct svg *svg, struct rect area, struct ink ink, struct buf *out)
{
    buf_printf(out, "<path d=\"M%d %dH%dV%dH%dz\"", area.left, area.top, area.right, area.bottom,
               area.left);
    svg_write_fill(svg, ink, out);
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
    svg_write_fill(svg, panel->ink, out);
    buf_add_string(out, "/>");
}

static void write_text_item(struct svg *svg, const struct text_item *words, struct buf *out)
{
    buf_printf(out, "<g transform=\"translate(0 %d)\"", words->area.top);
    svg_write_fill(svg, words->ink, out);
    buf_add_char(out, '>');
    for (size_t i = 0; i < words->count; i++) {
        svg_define_glyph(svg, words->glyphs[i].glyph);
        svg_write_use("", words->glyphs[i].glyph->id, words->glyphs[i].x, out);
    }
    buf_add_string(out, "</g>");
    svg_write_text(svg, &words->text, words->area, out);
}

void svg_write_decor(struct svg *svg, const struct decor *decor, struct buf *out)
{
    for (size_t i = 0; i < decor->panel_count; i++)
        write_panel(svg, &decor->panels[i], out);
    for (size_t i = 0; i < decor->text_item_count; i++)
        write_text_item(svg, &decor->text_items[i], out);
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

void svg_write_mask(struct svg *svg, struct rect area, struct ink ink, struct buf *out)
{
    buf_add_string(out, UNSMOOTHED);
    svg_write_rect(svg, area, ink, out);
    buf_add_string(out, "</g>");
}

void svg_free(struct svg *svg)
{
    buf_free(&svg->defs);
    map_free(&svg->defined, NULL);
    map_free(&svg->light_inks, NULL);
    map_free(&svg->images, free);
    map_free(&svg->words, free);
}

void svg_write_attribute(const char *name, const char *value, struct buf *out)
{
    buf_printf(out, " %s=\"", name);
    markup_add_text(out, IN_SVG_ATTRIBUTE, value, strlen(value));
    buf_add_char(out, '"');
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
        if (verb != previous || verb == 'm')
            buf_add_char(out, verb);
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
