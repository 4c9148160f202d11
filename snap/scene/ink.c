#include "snap/scene/ink.h"

#include <math.h>
#include <pthread.h>

enum { FAINTNESS = 105, DIMMING = 140, MARKER_TINT = 70, YELLOW = 3, WHITE = 7, BRIGHT_WHITE = 15 };

/* The most by which the channels of a grey differ. */
enum { GREY_SPREAD = 48 };

/* WCAG contrast ratios. */
#define CLEAN 7.0
#define READABLE 4.5
#define LEGIBLE 3.0
#define BARELY_THERE 1.6

struct ink ink_mix(struct ink from, struct ink to, unsigned amount)
{
    return (struct ink){
        {rgb_mix(from.in[0], to.in[0], amount), rgb_mix(from.in[1], to.in[1], amount)}};
}

static double linear[256];

static void fill_linear(void)
{
    for (int i = 0; i < 256; i++)
        linear[i] = i <= 10 ? i / 255.0 / 12.92 : pow((i / 255.0 + 0.055) / 1.055, 2.4);
}

static double luminance(rgb value)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_linear);
    return 0.2126 * linear[value >> 16 & 255] + 0.7152 * linear[value >> 8 & 255] +
           0.0722 * linear[value & 255];
}

bool theme_is_light(const struct theme *theme)
{
    return luminance(theme->bg) > luminance(theme->fg);
}

static double contrast(rgb a, rgb b)
{
    double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return fmax(ratio, 1 / ratio);
}

/* Moves fg toward black or white, no further than it must. */
static rgb lift_toward(rgb fg, rgb bg, double ratio, rgb extreme)
{
    if (contrast(fg, bg) >= ratio)
        return fg;
    /* White that only just crossed to the dark side would be a muddy grey. */
    if (contrast(extreme, bg) < ratio && contrast(extreme ^ 0xffffff, bg) > contrast(extreme, bg)) {
        extreme ^= 0xffffff;
        ratio = fmax(ratio, CLEAN);
    }
    unsigned low = 0;
    for (unsigned high = 255; low < high;) {
        unsigned middle = (low + high) / 2;
        if (contrast(rgb_mix(fg, extreme, middle), bg) >= ratio)
            high = middle;
        else
            low = middle + 1;
    }
    return rgb_mix(fg, extreme, low);
}

static rgb lift(rgb fg, rgb bg, double ratio)
{
    return lift_toward(fg, bg, ratio, luminance(fg) > luminance(bg) ? 0xffffff : 0);
}

struct ink ink_readable(struct ink fg, struct ink bg, double ratio)
{
    return (struct ink){{lift(fg.in[0], bg.in[0], ratio), lift(fg.in[1], bg.in[1], ratio)}};
}

static bool is_named(color asked)
{
    return asked - COLOR_INDEXED < 16;
}

/*
 * A palette's colours are all chosen to read on its background, so they are about
 * equally bright; but dialogs put cyan on blue, counting on the VGA's dark blue.
 */
static rgb separate_named_pair(const struct style *style, rgb fg, rgb bg)
{
    static const int vga_brightness[] = {0, 2, 5, 4, 1, 3, 6, 9, 3, 7, 12, 14, 6, 8, 13, 15};
    bool lighter =
        vga_brightness[style->fg & COLOR_VALUE] >= vga_brightness[style->bg & COLOR_VALUE];
    return style->fg == style->bg ? fg : lift_toward(fg, bg, LEGIBLE, lighter ? 0xffffff : 0);
}

static rgb resolve(const struct theme *theme, const struct screen *screen, color asked,
                   int default_slot)
{
    int slot = asked & COLOR_INDEXED ? (int)(asked & COLOR_VALUE) : default_slot;
    if (asked & COLOR_RGB)
        return asked & COLOR_VALUE;
    if (screen->colors[slot])
        return screen->colors[slot] & COLOR_VALUE;
    return slot == SLOT_FOREGROUND   ? theme->fg
           : slot == SLOT_BACKGROUND ? theme->bg
                                     : theme_color(theme, slot);
}

/*
 * Programs assume a dark terminal: they print white on the default background,
 * and default text on dark bars. A pair that a program chose whole is left alone.
 */
static rgb rescue_in_light_theme(bool is_built_in, const struct style *style, rgb fg, rgb bg)
{
    bool is_white =
        style->fg == (COLOR_INDEXED | WHITE) || style->fg == (COLOR_INDEXED | BRIGHT_WHITE);
    if (style->fg && style->bg)
        return fg;
    if ((is_white || !style->fg) && contrast(fg, bg) < LEGIBLE)
        return lift(fg, bg, style->fg == (COLOR_INDEXED | WHITE) ? READABLE : 2 * READABLE);
    bool is_ours = is_built_in && is_named(style->fg);
    return is_ours || contrast(fg, bg) < BARELY_THERE ? lift(fg, bg, LEGIBLE) : fg;
}

/* Neither of the sixteen nor the default, so the same in every theme. */
static bool is_fixed(color asked)
{
    return asked && !is_named(asked);
}

static rgb resolve_text(const struct look *look, int which, const struct screen *screen,
                        color asked)
{
    return resolve(&look->themes[which], screen, asked,
                   screen->reverse_video ? SLOT_BACKGROUND : SLOT_FOREGROUND);
}

static rgb resolve_ground(const struct look *look, int which, const struct screen *screen,
                          color asked)
{
    return resolve(&look->themes[which], screen, asked,
                   screen->reverse_video ? SLOT_FOREGROUND : SLOT_BACKGROUND);
}

/*
 * A program such as bat picks fixed colours for the background that it was told of. In the other
 * scheme of a pair they get the contrast that they had there. A strong colour needs less, and would
 * lose its hue.
 */
static rgb adapt_to_other_scheme(const struct look *look, const struct screen *screen,
                                 const struct style *style, rgb fg, rgb bg)
{
    rgb meant = resolve_text(look, look->recorded_scheme, screen, style->fg);
    if (is_fixed(style->bg))
        return meant;
    if (!is_fixed(style->fg))
        return fg;
    unsigned red = fg >> 16;
    unsigned green = fg >> 8 & 255;
    unsigned blue = fg & 255;
    bool is_grey = MAX(red, MAX(green, blue)) - MIN(red, MIN(green, blue)) < GREY_SPREAD;
    double had = contrast(meant, resolve_ground(look, look->recorded_scheme, screen, style->bg));
    return lift(fg, bg, fmin(had, is_grey ? 2 * READABLE : READABLE));
}

/* On a selection or a bar, at least one of the two colours is the theme's and not the program's. */
static rgb separate_from_bar(const struct style *style, rgb fg, rgb bg)
{
    if (is_named(style->fg) && is_named(style->bg))
        return separate_named_pair(style, fg, bg);
    return is_fixed(style->fg) && is_fixed(style->bg) ? fg : lift(fg, bg, LEGIBLE);
}

static void resolve_style(const struct look *look, int which, const struct screen *screen,
                          const struct style *style, bool is_fill, struct inks *inks)
{
    const struct theme *theme = &look->themes[which];
    color asked = style->fg;
    /* Bold in the background's own colour can only mean bright, as in dialog's borders. */
    if ((look->options.bold_is_bright || asked == style->bg) && style->attrs & ATTR_BOLD &&
        asked - COLOR_INDEXED < 8)
        asked += 8;
    rgb fg = resolve_text(look, which, screen, asked);
    rgb bg = resolve_ground(look, which, screen, style->bg);
    bool redefined = screen->colors[SLOT_BACKGROUND] ||
                     (asked & COLOR_INDEXED ? screen->colors[asked & COLOR_VALUE]
                                            : !asked && screen->colors[SLOT_FOREGROUND]);
    bool adjusts = !redefined && look->options.min_contrast != 1;
    if (adjusts && !is_fill &&
        theme_is_light(theme) != theme_is_light(&look->themes[look->recorded_scheme]))
        fg = adapt_to_other_scheme(look, screen, style, fg, bg);
    if (adjusts && theme_is_light(theme) && (!is_fill || asked & COLOR_INDEXED))
        fg = rescue_in_light_theme(look->is_built_in[which], style, fg, bg);
    if (adjusts && look->is_built_in[which] && !is_fill && style->bg)
        fg = separate_from_bar(style, fg, bg);
    if (style->attrs & ATTR_REVERSE) {
        rgb swapped = fg;
        fg = bg;
        bg = swapped;
    }
    if (style->attrs & ATTR_DIM)
        fg = rgb_mix(fg, bg, FAINTNESS);
    if (look->options.min_contrast > 1 && !is_fill)
        fg = lift(fg, bg, look->options.min_contrast);
    inks->fg.in[which] = fg;
    inks->bg.in[which] = bg;
    inks->underline.in[which] =
        style->underline_color ? resolve(theme, screen, style->underline_color, SLOT_FOREGROUND)
                               : fg;
}

struct inks inks_for_style(const struct look *look, const struct screen *screen,
                           const struct style *style, bool is_fill)
{
    struct inks inks;
    for (int which = 0; which < 2; which++)
        resolve_style(look, which, screen, style, is_fill, &inks);
    return inks;
}

struct inks inks_for_cursor(const struct look *look, const struct screen *screen, struct inks cell)
{
    struct inks inks;
    for (int which = 0; which < 2; which++) {
        int slot = screen->colors[SLOT_CURSOR] ? SLOT_CURSOR : SLOT_FOREGROUND;
        const struct theme *theme = &look->themes[which];
        rgb cursor = slot != SLOT_CURSOR && theme->has_cursor
                         ? theme->cursor
                         : resolve(theme, screen, COLOR_DEFAULT, slot);
        if (slot != SLOT_CURSOR && contrast(cursor, cell.bg.in[which]) < BARELY_THERE)
            cursor = lift(cursor, cell.bg.in[which], READABLE);
        inks.bg.in[which] = cursor;
        inks.fg.in[which] = inks.underline.in[which] = lift(cell.bg.in[which], cursor, LEGIBLE);
    }
    return inks;
}

struct inks inks_for_highlight(const struct look *look, struct inks cell, struct inks plain,
                               bool is_marked)
{
    if (!is_marked)
        return (struct inks){ink_mix(cell.fg, plain.bg, DIMMING),
                             ink_mix(cell.bg, plain.bg, DIMMING),
                             ink_mix(cell.underline, plain.bg, DIMMING)};
    struct ink marker = {{look->themes[0].palette[YELLOW], look->themes[1].palette[YELLOW]}};
    cell.bg = ink_mix(cell.bg, marker, MARKER_TINT);
    cell.fg = ink_readable(cell.fg, cell.bg, READABLE);
    return cell;
}
