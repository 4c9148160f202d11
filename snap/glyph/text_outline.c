#include "snap/glyph/text_outline.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "snap/glyph/shaping.h"

/* A word is made this much wider at most, to fill its cells. */
#define WIDEST_STRETCH 1.25

static void imitate(enum face face, const struct metrics *cell, struct path *path)
{
    if (face & FACE_BOLD)
        path_append(path, path, (struct vec){cell->em / 24, 0});
    if (face & FACE_ITALIC)
        path_transform(path, (struct vec){1, 1}, 0.2, (struct vec){-0.07 * cell->em, 0});
}

/* Scaled about the middle of the line, text stays level with its neighbours. */
static double baseline_at(const struct metrics *cell, double scale)
{
    return cell->baseline - 0.36 * cell->em * (1 - scale);
}

/* The text font may overhang, as italics do. Any other is made to stay inside. */
static void fit(const struct text_outline *text_outline, bool is_fallback, double advance,
                struct path *path)
{
    const struct metrics *cell = text_outline->cell;
    double room = text_outline->cells * cell->width;
    struct bounds ink = path_bounds(path);
    bool confined = is_fallback || advance > room * 1.1;
    /* Ideographs are an em wide, and two cells are more: grow a little into the gap. */
    double scale = is_fallback && text_outline->cells == 2 ? 1.1 : 1;
    if (confined && ink.right > ink.left)
        scale = fmin(scale, room / (ink.right - ink.left));
    if (confined && ink.bottom > ink.top)
        scale = fmin(scale, cell->height / (ink.bottom - ink.top));

    struct vec shift = {(room - advance * scale) / 2, baseline_at(cell, scale)};
    if (confined) {
        shift.x = fmin(fmax(shift.x, -ink.left * scale), room - ink.right * scale);
        shift.y = fmin(fmax(shift.y, -ink.top * scale), cell->height - ink.bottom * scale);
    }
    /* A stack of accents is pressed down rather than cut off. */
    double squeeze = !confined && -ink.top > shift.y + 0.5 ? shift.y / -ink.top : 1;
    path_transform(path, (struct vec){scale, scale * squeeze}, 0, shift);
}

/* With a space after it, an icon takes most of that too, and leaves a gap before the next word. */
static void fit_icon(const struct text_outline *text_outline, struct path *path)
{
    const struct metrics *cell = text_outline->cell;
    struct bounds ink = path_bounds(path);
    double room = cell->width * (text_outline->cells == 2 ? 1.55 : 1);
    double scale =
        fmin(1, fmin(room / (ink.right - ink.left), cell->height / (ink.bottom - ink.top)));
    double width = scale * (ink.right - ink.left);
    double left = ((width > cell->width ? room : cell->width) - width) / 2;
    double top = baseline_at(cell, scale) + scale * ink.top;
    top = fmin(fmax(top, 0), cell->height - scale * (ink.bottom - ink.top));
    path_transform(path, (struct vec){scale, scale}, 0,
                   (struct vec){left - scale * ink.left, top - scale * ink.top});
}

/* Of a sequence that only an emoji font could join, the first character stands for all. */
static struct cluster base_and_marks(const struct cluster *text)
{
    struct cluster kept = {1, {text->codes[0]}};
    for (uint32_t i = 1; i < text->count && code_width(text->codes[i]) == 0; i++)
        if (!code_has_no_ink(text->codes[i]))
            cluster_extend(&kept, text->codes[i]);
    return kept;
}

/* What no font has whole is drawn without its last marks. */
static struct font_choice choose_font(struct text_outline *text_outline, struct cluster *text)
{
    struct font_choice choice = fonts_choose(text_outline->fonts, text, text_outline->face);
    if (text->count > 1 && choice.is_fallback) {
        struct cluster composed = *text;
        composed.count = utf8proc_normalize_utf32((utf8proc_int32_t *)composed.codes, text->count,
                                                  UTF8PROC_COMPOSE | UTF8PROC_STABLE);
        struct font_choice whole = fonts_choose(text_outline->fonts, &composed, text_outline->face);
        if (whole.font) {
            *text = composed;
            return whole;
        }
    }
    while (!choice.font && text->count > 0) {
        text_outline->missing = text->codes[--text->count];
        if (text->count > 0)
            choice = fonts_choose(text_outline->fonts, text, text_outline->face);
    }
    return choice;
}

static void add_shaped(const struct font *font, const struct shaped_glyph *glyph, double em,
                       struct path *path)
{
    struct path outline = {0};
    font_outline(font, glyph->id, em, &outline);
    path_append(path, &outline, glyph->at);
    path_free(&outline);
}

/* Returns the advance. Only marks need the shaper, which takes time to start. */
static double add_outline(struct font *font, const struct cluster *text, double em,
                          struct path *path)
{
    if (text->count == 1)
        return font_outline(font, font_glyph(font, text->codes[0]), em, path);
    struct shaped shaped = shape_letters(font, text, 1, em);
    double advance = 0;
    for (struct shaped_glyph *glyph = shaped.glyphs; glyph < shaped.glyphs + shaped.count;
         glyph++) {
        /* Some fonts give a mark a width of its own, but it has no cell. */
        if (advance > 0 && glyph->advance > 0)
            glyph->at.x = (advance - glyph->advance) / 2;
        else
            advance += glyph->advance;
        add_shaped(font, glyph, em, path);
    }
    free(shaped.glyphs);
    return advance;
}

bool text_outline_draw(struct text_outline *text_outline, const struct cluster *text,
                       struct path *path)
{
    struct cluster drawn = base_and_marks(text);
    if (drawn.count == 1 && code_has_no_ink(text->codes[0]))
        return true;
    struct font_choice choice = choose_font(text_outline, &drawn);
    if (!choice.font)
        return false;
    double advance = add_outline(choice.font, &drawn, text_outline->cell->em, path);
    bool is_icon = code_is_icon(drawn.codes[0]);
    if (!is_icon)
        imitate(choice.to_imitate, text_outline->cell, path);
    if (is_icon && path->count > 0)
        fit_icon(text_outline, path);
    else
        fit(text_outline, choice.is_fallback, advance, path);
    return true;
}

/* The cell under its middle, or else one from which all of it is in reach. */
static int cell_for(const struct path *path, int width, int cells)
{
    struct bounds ink = path_bounds(path);
    int cell = (int)floor((ink.left + ink.right) / 2 / width);
    cell = MIN(cell, (int)floor(ink.left / width) + REACH_LEFT);
    cell = MAX(cell, (int)ceil(ink.right / width) - 1 - REACH_RIGHT);
    return clamp(cell, 0, cells - 1);
}

void text_outline_draw_word(struct text_outline *text_outline, const struct cluster *letters,
                            size_t count, struct path *paths)
{
    const struct metrics *cell = text_outline->cell;
    struct font_choice choice = fonts_choose(text_outline->fonts, letters, text_outline->face);
    struct shaped shaped = shape_letters(choice.font, letters, count, cell->em);
    bool is_cursive = code_needs_shaping(letters->codes[0]);
    double room = (double)count * cell->width;
    double stretch = fmin(room / fmax(shaped.advance, 1), is_cursive ? WIDEST_STRETCH : INFINITY);
    double left = shaped.is_right_to_left ? room - stretch * shaped.advance : 0;
    for (const struct shaped_glyph *glyph = shaped.glyphs; glyph < shaped.glyphs + shaped.count;
         glyph++) {
        struct path path = {0};
        if (glyph->is_plain && !is_cursive) {
            text_outline_draw(text_outline, &letters[glyph->letter], &path);
            path_append(&paths[glyph->letter], &path, (struct vec){0, 0});
        } else {
            add_shaped(choice.font, glyph, cell->em, &path);
            imitate(choice.to_imitate, cell, &path);
            path_transform(&path, (struct vec){stretch, 1}, 0, (struct vec){left, cell->baseline});
            int x = cell_for(&path, cell->width, (int)count);
            path_append(&paths[x], &path, (struct vec){-x * cell->width, 0});
        }
        path_free(&path);
    }
    free(shaped.glyphs);
}
