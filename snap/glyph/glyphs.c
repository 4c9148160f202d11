#include "snap/glyph/glyphs.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/message.h"

static int whole(double pixels)
{
    return GREATER((int)lround(pixels), 1);
}

static void free_glyph(void *made)
{
    struct glyph *glyph = made;
    path_free(&glyph->path);
    free(glyph->mask.coverage);
    emoji_free(glyph->emoji);
    free(glyph);
}

void glyphs_set_size(struct glyphs *glyphs, struct type_size size)
{
    map_free(&glyphs->made, free_glyph);
    const struct font *text = fonts_choose(&glyphs->fonts, '0', FACE_REGULAR).font;
    struct path zero = {0};
    double advance = fmin(font_outline(text, '0', size.font_size, &zero), 2 * size.font_size);
    path_free(&zero);

    /* Rounded before scaling, so that --scale 2 is exactly twice the picture. */
    struct metrics *cell = &glyphs->cell;
    cell->em = size.font_size * size.scale;
    cell->width = whole(whole(advance + size.letter_spacing) * size.scale);
    cell->height = whole(whole(size.font_size * size.line_height) * size.scale);
    cell->baseline =
        clamp(whole(cell->height / 2.0 + font_middle(text, cell->em) - 0.1), 1, cell->height);
    cell->stroke = whole(cell->em / 15);
}

bool glyphs_open(struct glyphs *glyphs, const char *font, bool use_system, struct type_size size,
                 struct error *err)
{
    *glyphs = (struct glyphs){0};
    if (!fonts_open(&glyphs->fonts, font, use_system, err))
        return false;
    glyphs_set_size(glyphs, size);
    return true;
}

void glyphs_close(struct glyphs *glyphs)
{
    map_free(&glyphs->long_texts_by_hash, free);
    free(glyphs->long_texts);
    map_free(&glyphs->made, free_glyph);
    emoji_font_free(&glyphs->emoji_font);
    fonts_close(&glyphs->fonts);
}

static struct glyph *add_glyph(struct glyphs *glyphs, uint64_t key)
{
    struct glyph *glyph = mem_alloc(1, sizeof *glyph);
    map_put(&glyphs->made, key, glyph);
    glyph->id = (unsigned)glyphs->made.count;
    glyph->opacity = 255;
    return glyph;
}

static void finish_glyph(struct glyph *glyph, const struct metrics *cell, int cells)
{
    const struct path *path = &glyph->path;
    bool rectilinear = path->count > 0 && path->count % 4 == 0;
    glyph->stretches = true;
    for (size_t i = 0; i < path->count; i++) {
        struct vec to = path->steps[i].points[0];
        struct vec from = path->steps[i].verb == 'M' || i == 0 ? to : path->steps[i - 1].points[0];
        rectilinear &= step_points(&path->steps[i]) == 1 && to.x == floor(to.x) &&
                       to.y == floor(to.y) && (to.x == from.x || to.y == from.y);
        glyph->stretches &= to.x == 0 || to.x == cell->width;
    }
    glyph->stretches &= rectilinear;
    glyph->is_block &= rectilinear;
    /* Ink may reach one cell to either side, but stays in its row. */
    glyph->mask = path_rasterize(
        path, (struct bounds){-cell->width, 0, (cells + 1) * cell->width, cell->height});
    if (glyph->emoji)
        glyph->mask = (struct mask){glyph->emoji->left, glyph->emoji->top, glyph->emoji->width,
                                    glyph->emoji->height, NULL};
}

static void note_missing(struct glyphs *glyphs, uint32_t code)
{
    for (int i = 0; i < glyphs->missing_count; i++)
        if (glyphs->missing[i] == code)
            return;
    if (glyphs->missing_count <= MAX_MISSING_NAMED)
        glyphs->missing[glyphs->missing_count++] = code;
}

static bool load_emoji(struct glyphs *glyphs, struct glyph *glyph, const struct cluster *text,
                       int cells)
{
    if (glyphs->fonts.use_system)
        glyph->emoji = emoji_load(&glyphs->emoji_font, &glyphs->fonts.system, text->codes,
                                  (int)text->count, &glyphs->cell, cells);
    return glyph->emoji != NULL;
}

static void draw_text(struct glyphs *glyphs, struct glyph *glyph, const struct cluster *text,
                      enum face face, int cells)
{
    struct lettering lettering = {&glyphs->fonts, &glyphs->cell, face, cells, 0};
    const uint32_t *codes = text->codes;
    if (cluster_is_emoji(text) && load_emoji(glyphs, glyph, text, cells))
        return;
    if (shape_draw(codes[0], &glyphs->cell, &glyph->path)) {
        glyph->opacity = shape_opacity(codes[0]);
        glyph->is_block = shape_is_fill(codes[0]);
        return;
    }
    if (!lettering_draw(&lettering, text, &glyph->path)) {
        if (load_emoji(glyphs, glyph, text, cells))
            return;
        shape_draw_missing(&glyphs->cell, cells, &glyph->path);
    }
    if (lettering.missing)
        note_missing(glyphs, lettering.missing);
}

struct long_text {
    struct cluster text;
    uint32_t number;
};

uint32_t glyphs_number_text(struct glyphs *glyphs, const struct row *row, int x)
{
    if (row_text(row, x) < FIRST_LONG_CLUSTER)
        return row_text(row, x);
    struct cluster text = {0};
    row_read_cluster(row, x, &text);
    struct long_text *known = map_get(&glyphs->long_texts_by_hash, cluster_hash(&text));
    if (!known) {
        known = mem_alloc(1, sizeof *known);
        *known = (struct long_text){text, FIRST_LONG_CLUSTER + glyphs->long_text_count};
        map_put(&glyphs->long_texts_by_hash, cluster_hash(&text), known);
        glyphs->long_texts = mem_grow(glyphs->long_texts, &glyphs->long_text_capacity,
                                      glyphs->long_text_count + 1, sizeof(struct long_text *));
        glyphs->long_texts[glyphs->long_text_count++] = known;
    }
    return known->number;
}

struct cluster glyphs_text(const struct glyphs *glyphs, uint32_t number)
{
    if (number < FIRST_LONG_CLUSTER)
        return (struct cluster){number != CELL_TAIL, {number}};
    return glyphs->long_texts[number - FIRST_LONG_CLUSTER]->text;
}

const struct glyph *glyph_for_text(struct glyphs *glyphs, uint32_t number, enum face face,
                                   int cells)
{
    if (number == ' ' || number == CELL_TAIL)
        return NULL;
    uint64_t key = (uint64_t)number << 8 | face << 2 | cells;
    struct glyph *glyph = map_get(&glyphs->made, key);
    if (!glyph) {
        glyph = add_glyph(glyphs, key);
        struct cluster text = glyphs_text(glyphs, number);
        draw_text(glyphs, glyph, &text, face, cells);
        finish_glyph(glyph, &glyphs->cell, cells);
    }
    return glyph->mask.width > 0 ? glyph : NULL;
}

const struct glyph *glyph_for_decoration(struct glyphs *glyphs, enum decoration decoration)
{
    struct glyph *glyph = map_get(&glyphs->made, decoration);
    if (!glyph) {
        glyph = add_glyph(glyphs, decoration);
        shape_draw_decoration(decoration, &glyphs->cell, &glyph->path);
        finish_glyph(glyph, &glyphs->cell, 1);
    }
    return glyph->mask.width > 0 ? glyph : NULL;
}

void glyphs_warn_of_missing(const struct glyphs *glyphs)
{
    struct buf names = {0};
    for (int i = 0; i < LESSER(glyphs->missing_count, MAX_MISSING_NAMED); i++)
        buf_printf(&names, "%sU+%04X", i ? ", " : "", glyphs->missing[i]);
    if (glyphs->missing_count > 0)
        warn("no font has %s%s; a box stands in for a missing character", buf_string(&names),
             glyphs->missing_count > MAX_MISSING_NAMED ? " and others" : "");
    buf_free(&names);
}
