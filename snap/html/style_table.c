#include "snap/html/style_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "snap/svg/svg.h"

const char *run_kind_class(enum run_kind kind)
{
    static const char *const classes[] = {"", "tr-box", "tr-box tr-shape", "tr-image"};
    return classes[kind];
}

static void write_color(const char *property, struct ink ink, struct buf *out)
{
    if (ink.in[0] == ink.in[1])
        buf_printf(out, "%s:#%06x;", property, ink.in[0]);
    else
        buf_printf(out, "%s:light-dark(#%06x,#%06x);", property, ink.in[1], ink.in[0]);
}

void style_table_write_ground(const struct style_table *table, const struct screen *screen,
                              struct buf *out)
{
    struct inks plain = inks_for_style(table->look, screen, &(struct style){0}, false);
    write_color("color", plain.fg, out);
    write_color("background-color", plain.bg, out);
}

/* WebKit does not know the shorthand with a style in it. */
static void write_lines(const struct style *style, const struct inks *inks, struct buf *out)
{
    static const char *const shapes[] = {"solid", "double", "wavy", "dotted", "dashed"};
    if (!(style->attrs & (ATTR_UNDERLINE | ATTR_STRIKE | ATTR_OVERLINE)))
        return;
    buf_printf(out, "text-decoration-line:%s%s%s;text-decoration-style:%s;",
               style->attrs & ATTR_UNDERLINE ? "underline " : "",
               style->attrs & ATTR_STRIKE ? "line-through " : "",
               style->attrs & ATTR_OVERLINE ? "overline " : "",
               shapes[style->underline_shape % COUNT_OF(shapes)]);
    write_color("text-decoration-color", inks->underline, out);
}

static void write_shape(struct look *look, uint32_t code, struct buf *out)
{
    const struct glyph *glyph = glyph_for_text(&look->glyphs, code, FACE_REGULAR, 1);
    if (!glyph)
        return;
    buf_printf(out,
               "--shape:url(\"data:image/svg+xml,%%3Csvg xmlns='http://www.w3.org/2000/svg' "
               "viewBox='0 0 %d %d' preserveAspectRatio='none'%%3E%%3Cpath%s opacity='%.2f' d='",
               look->glyphs.cell.width, look->glyphs.cell.height,
               glyph->is_block ? " shape-rendering='crispEdges'" : "", glyph->opacity / 255.0);
    svg_write_path(&glyph->path, out);
    buf_add_string(out, "'/%3E%3C/svg%3E\");");
}

/* Takes over the declarations. */
static uint32_t add_style(struct style_table *table, uint64_t key, enum run_kind kind,
                          struct buf *declarations, const char *link)
{
    table->styles =
        mem_grow(table->styles, &table->capacity, table->count + 1, sizeof *table->styles);
    table->styles[table->count++] = (struct run_style){kind, buf_string(declarations), link};
    table->bytes += declarations->length + (link ? strlen(link) : 0);
    uint32_t *number = mem_alloc(1, sizeof *number);
    *number = table->count;
    map_put(&table->numbers, key, number);
    return *number;
}

uint32_t style_table_text(struct style_table *table, const struct screen *screen,
                          struct run_plan plan)
{
    if (plan.kind == RUN_TEXT && !plan.link && style_is_default(&plan.style))
        return 0;
    uint64_t key = mem_hash(&plan, sizeof plan);
    const uint32_t *known = map_get(&table->numbers, key);
    if (known)
        return *known;
    struct inks plain = inks_for_style(table->look, screen, &(struct style){0}, false);
    struct inks inks = inks_for_style(table->look, screen, &plan.style, shape_is_fill(plan.shape));
    struct buf css = {0};
    if (!ink_equal(inks.fg, plain.fg))
        write_color("color", inks.fg, &css);
    if (!ink_equal(inks.bg, plain.bg))
        write_color("background-color", inks.bg, &css);
    buf_add_string(&css, plan.style.attrs & ATTR_BOLD ? "font-weight:700;" : "");
    buf_add_string(&css, plan.style.attrs & ATTR_ITALIC ? "font-style:italic;" : "");
    write_lines(&plan.style, &inks, &css);
    if (plan.kind != RUN_TEXT)
        buf_printf(&css, "width:%uch;", plan.cells);
    if (plan.level > 0)
        buf_printf(&css, "left:%dch;unicode-bidi:bidi-override;direction:%s;", plan.shift,
                   plan.level % 2 ? "rtl" : "ltr");
    if (plan.kind == RUN_SHAPE)
        write_shape(table->look, plan.shape, &css);
    return add_style(table, key, plan.kind, &css,
                     plan.link ? links_target(&table->look->links, plan.link) : NULL);
}

static void add_image(struct style_table *table, uint64_t key, const struct shown_image *shown)
{
    if (map_get(&table->has_image, key))
        return;
    map_put(&table->has_image, key, table);
    struct page_image image = {.key = key};
    shown_image_write_base64(shown, &table->look->glyphs.cell, &image.base64);
    table->bytes += image.base64.length;
    table->images =
        mem_grow(table->images, &table->image_capacity, table->image_count + 1, sizeof image);
    table->images[table->image_count++] = image;
}

uint32_t style_table_image(struct style_table *table, const struct screen *screen,
                           struct image_slice slice, int left, int right)
{
    const struct placement *placement = image_store_placement(screen->image_store, slice.placement);
    int from = MAX(slice.from, left);
    int to = MIN(slice.to, right);
    uint64_t image = placement && from < to
                         ? images_show(&table->look->images, screen->image_store, placement)
                         : 0;
    if (!image)
        return 0;
    add_image(table, image, images_find(&table->look->images, image));
    struct rect box = placement->geometry.box;
    struct vec cell = {placement->geometry.cell.width, placement->geometry.cell.height};
    struct buf css = {0};
    buf_printf(&css,
               "left:%dch;width:%dch;z-index:%d;background:var(--i%" PRIx64 ") %.3fch "
               "calc(%.3f*var(--row))/%.3fch calc(%.3f*var(--row)) no-repeat;",
               from - left, to - from, placement->z < 0 ? -1 : 1, image,
               slice.left - from + box.left / cell.x, box.top / cell.y - slice.line,
               (box.right - box.left) / cell.x, (box.bottom - box.top) / cell.y);
    uint64_t key = mem_hash(css.data, css.length);
    const uint32_t *known = map_get(&table->numbers, key);
    if (known)
        buf_free(&css);
    return known ? *known : add_style(table, key, RUN_IMAGE, &css, NULL);
}

void style_table_empty(struct style_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->styles[i].declarations);
    for (size_t i = 0; i < table->image_count; i++)
        buf_free(&table->images[i].base64);
    free(table->styles);
    free(table->images);
    map_free(&table->numbers, free);
    map_free(&table->has_image, NULL);
    *table = (struct style_table){.look = table->look};
}
