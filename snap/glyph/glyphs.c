#include "snap/glyph/glyphs.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/message.h"

enum { MAX_WORDS_KEPT = 1 << 16 };

static int whole(double pixels)
{
    return MAX((int)lround(pixels), 1);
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
    map_free(&glyphs->words, free);
    const struct font *text =
        fonts_choose(&glyphs->fonts, &(struct cluster){1, {'0'}}, FACE_REGULAR).font;
    struct path zero = {0};
    double advance =
        fmin(font_outline(text, font_glyph(text, '0'), size.font_size, &zero), 2 * size.font_size);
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

bool glyphs_open(struct glyphs *glyphs, const struct texts *fonts, bool use_system,
                 struct type_size size, struct error *err)
{
    *glyphs = (struct glyphs){0};
    if (!fonts_open(&glyphs->fonts, fonts, use_system, err))
        return false;
    glyphs_set_size(glyphs, size);
    return true;
}

void glyphs_close(struct glyphs *glyphs)
{
    map_free(&glyphs->long_texts_by_hash, free);
    free(glyphs->long_texts);
    map_free(&glyphs->words, free);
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
        glyph->mask = (struct mask){glyph->emoji->left, glyph->emoji->top,
                                    glyph->emoji->bitmap.width, glyph->emoji->bitmap.height, NULL};
}

static void note_missing(struct missing *missing, uint32_t code)
{
    for (int i = 0; i < missing->count; i++)
        if (missing->codes[i] == code)
            return;
    if (missing->count <= MAX_MISSING_NAMED)
        missing->codes[missing->count++] = code;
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
    struct text_outline text_outline = {&glyphs->fonts, &glyphs->cell, face, cells, 0};
    const uint32_t *codes = text->codes;
    if (cluster_is_emoji(text) && load_emoji(glyphs, glyph, text, cells))
        return;
    if (shape_draw(codes[0], &glyphs->cell, &glyph->path)) {
        glyph->opacity = shape_opacity(codes[0]);
        glyph->is_block = shape_is_fill(codes[0]);
        return;
    }
    bool is_icon = code_is_icon(codes[0]);
    if (!text_outline_draw(&text_outline, text, &glyph->path) && !is_icon) {
        if (load_emoji(glyphs, glyph, text, cells))
            return;
        shape_draw_missing(&glyphs->cell, cells, &glyph->path);
    }
    if (text_outline.missing)
        note_missing(is_icon ? &glyphs->missing_icons : &glyphs->missing_letters,
                     text_outline.missing);
    else
        glyph->font = fonts_choose(&glyphs->fonts, text, face).font;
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
        glyph->face = face;
        glyph->cells = cells;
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

/* Takes over the path. Words that look alike in a cell share its glyph. */
static const struct glyph *glyph_for_path(struct glyphs *glyphs, struct path *path)
{
    uint64_t key[2] = {0};
    for (const struct path_step *step = path->steps; step < path->steps + path->count; step++) {
        key[1] = mem_hash(step->points, step_points(step) * sizeof(struct vec));
        key[0] = mem_hash(key, sizeof key);
    }
    key[0] |= 1ULL << 63; /* above the keys of letters */
    struct glyph *glyph = map_get(&glyphs->made, key[0]);
    if (glyph) {
        path_free(path);
    } else {
        glyph = add_glyph(glyphs, key[0]);
        glyph->path = *path;
        finish_glyph(glyph, &glyphs->cell, REACH_RIGHT);
    }
    return glyph->mask.width > 0 ? glyph : NULL;
}

const struct glyph *const *glyphs_for_word(struct glyphs *glyphs, const uint32_t *numbers,
                                           int count, enum face face)
{
    uint64_t key = mem_hash(numbers, count * sizeof *numbers) + face;
    const struct glyph **word = map_get(&glyphs->words, key);
    if (word)
        return word;
    if (glyphs->words.count == MAX_WORDS_KEPT)
        map_free(&glyphs->words, free);
    struct cluster letters[LONGEST_WORD];
    struct path paths[LONGEST_WORD] = {0};
    for (int i = 0; i < count; i++)
        letters[i] = glyphs_text(glyphs, numbers[i]);
    struct text_outline text_outline = {&glyphs->fonts, &glyphs->cell, face, 1, 0};
    text_outline_draw_word(&text_outline, letters, count, paths);
    word = mem_alloc(count, sizeof(struct glyph *));
    for (int i = 0; i < count; i++)
        word[i] = paths[i].count ? glyph_for_path(glyphs, &paths[i]) : NULL;
    map_put(&glyphs->words, key, word);
    return word;
}

static void warn_of(const struct missing *missing, const char *consequence)
{
    struct buf names = {0};
    for (int i = 0; i < MIN(missing->count, MAX_MISSING_NAMED); i++)
        buf_printf(&names, "%sU+%04X", i ? ", " : "", missing->codes[i]);
    if (missing->count > 0)
        warn("no font has %s%s; %s", buf_string(&names),
             missing->count > MAX_MISSING_NAMED ? " and others" : "", consequence);
    buf_free(&names);
}

void glyphs_warn_of_missing(const struct glyphs *glyphs)
{
    warn_of(&glyphs->missing_letters, "a box stands in for a missing character");
    warn_of(&glyphs->missing_icons, "a missing icon is left blank: install Symbols Nerd Font "
                                    "(nerdfonts.com), or give its file with --font");
}
