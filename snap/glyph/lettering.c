#include "snap/glyph/lettering.h"

#include <math.h>
#include <utf8proc.h>

enum { CLASS_OVERLAY = 1, CLASS_BELOW = 220, CLASS_ABOVE = 230 };

static const utf8proc_property_t *properties(uint32_t code)
{
    return utf8proc_get_property((utf8proc_int32_t)code);
}

/* Accents that any base may carry; other scripts' marks know their own place. */
static bool is_general_mark(uint32_t code)
{
    return (code >= 0x300 && code <= 0x36f) || (code >= 0x483 && code <= 0x489) ||
           (code >= 0x1ab0 && code <= 0x1aff) || (code >= 0x1dc0 && code <= 0x1dff) ||
           (code >= 0x20d0 && code <= 0x20ff);
}

static struct vec place_accent(uint32_t code, struct bounds mark, struct bounds base, double gap)
{
    struct vec shift = {(base.left + base.right - mark.left - mark.right) / 2, 0};
    int class = properties(code)->combining_class;
    if (class == CLASS_ABOVE)
        shift.y = fmin(base.top - gap - mark.bottom, 0);
    else if (class == CLASS_BELOW)
        shift.y = fmax(base.bottom + gap - mark.top, 0);
    else if (class <= CLASS_OVERLAY)
        shift.y = (base.top + base.bottom - mark.top - mark.bottom) / 2;
    return shift;
}

static void add_mark(struct lettering *lettering, uint32_t code, const struct font *base_font,
                     double advance, struct path *path)
{
    const struct font *font = font_has(base_font, code)
                                  ? base_font
                                  : fonts_choose(lettering->fonts, code, lettering->face).font;
    if (!font) {
        lettering->missing = code;
        return;
    }
    struct path mark = {0};
    double own_advance = font_outline(font, code, lettering->cell->em, &mark);
    struct bounds ink = path_bounds(&mark);
    struct bounds base = path->count ? path_bounds(path) : (struct bounds){0, 0, advance, 0};
    struct vec shift = {own_advance == 0 && ink.left < 0 ? advance : 0, 0};
    if (is_general_mark(code))
        shift = place_accent(code, ink, base, lettering->cell->em * 0.05);
    shift.y = fmin(shift.y, lettering->cell->height - lettering->cell->baseline - ink.bottom);
    path_append(path, &mark, shift);
    path_free(&mark);
}

static void imitate(enum face face, const struct metrics *cell, struct path *path)
{
    if (face & FACE_BOLD)
        path_append(path, path, (struct vec){cell->em / 24, 0});
    if (face & FACE_ITALIC)
        path_transform(path, (struct vec){1, 1}, 0.2, (struct vec){-0.07 * cell->em, 0});
}

/* The text font may overhang, as italics do. Any other is made to stay inside. */
static void fit(const struct lettering *lettering, bool is_fallback, double advance,
                struct path *path)
{
    const struct metrics *cell = lettering->cell;
    double room = lettering->cells * cell->width;
    struct bounds ink = path_bounds(path);
    bool confined = is_fallback || advance > room * 1.1;
    /* Ideographs are an em wide, and two cells are more: grow a little into the gap. */
    double scale = is_fallback && lettering->cells == 2 ? 1.1 : 1;
    if (confined && ink.right > ink.left)
        scale = fmin(scale, room / (ink.right - ink.left));
    if (confined && ink.bottom > ink.top)
        scale = fmin(scale, cell->height / (ink.bottom - ink.top));

    /* Scaled about the middle of the line, so that it stays level with its neighbours. */
    struct vec shift = {(room - advance * scale) / 2,
                        cell->baseline - 0.36 * cell->em * (1 - scale)};
    if (confined) {
        shift.x = fmin(fmax(shift.x, -ink.left * scale), room - ink.right * scale);
        shift.y = fmin(fmax(shift.y, -ink.top * scale), cell->height - ink.bottom * scale);
    }
    /* A stack of accents is pressed down rather than cut off. */
    double squeeze = !confined && -ink.top > shift.y + 0.5 ? shift.y / -ink.top : 1;
    path_transform(path, (struct vec){scale, scale * squeeze}, 0, shift);
}

bool lettering_draw(struct lettering *lettering, const struct cluster *text, struct path *path)
{
    struct cluster composed = *text;
    uint32_t *codes = composed.codes;
    int count = (int)text->count;
    if (count > 1)
        count = (int)utf8proc_normalize_utf32((utf8proc_int32_t *)codes, count,
                                              UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    struct font_choice choice = fonts_choose(lettering->fonts, codes[0], lettering->face);
    if (!choice.font && text->count > 1) {
        memcpy(codes, text->codes, sizeof text->codes);
        count = (int)text->count;
        choice = fonts_choose(lettering->fonts, codes[0], lettering->face);
    }
    const utf8proc_property_t *base = properties(codes[0]);
    if (!choice.font && (base->category == UTF8PROC_CATEGORY_ZS || base->ignorable))
        return true;
    if (!choice.font) {
        lettering->missing = codes[0];
        return false;
    }
    double advance = font_outline(choice.font, codes[0], lettering->cell->em, path);
    for (int i = 1; i < count; i++)
        if (code_width(codes[i]) == 0 && !properties(codes[i])->ignorable)
            add_mark(lettering, codes[i], choice.font, advance, path);
    imitate(choice.to_imitate, lettering->cell, path);
    fit(lettering, choice.is_fallback, advance, path);
    return true;
}
