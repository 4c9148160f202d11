/* From the colours that a program asked for to the inks, which are the colours that are drawn. */
#ifndef SNAP_SCENE_INK_H
#define SNAP_SCENE_INK_H

#include "snap/scene/look.h"

/* A colour in each of the look's two themes. */
struct ink {
    rgb in[2];
};

struct inks {
    struct ink fg, bg, underline;
};

static inline bool ink_equal(struct ink a, struct ink b)
{
    return a.in[0] == b.in[0] && a.in[1] == b.in[1];
}

/* amount runs from 0 (all `from`) to 255 (all `to`). */
static inline rgb rgb_mix(rgb from, rgb to, unsigned amount)
{
    rgb mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((from >> shift & 255) * (255 - amount) + (to >> shift & 255) * amount + 127) / 255
                 << shift;
    return mixed;
}

bool theme_is_light(const struct theme *theme);

struct ink ink_mix(struct ink from, struct ink to, unsigned amount);

/* fg, moved as far as it takes to have this WCAG contrast. */
struct ink ink_readable(struct ink fg, struct ink bg, double ratio);

/* `is_fill` is for blocks, whose colour is never adjusted for reading. */
struct inks inks_for_style(const struct look *look, const struct screen *screen,
                           const struct style *style, bool is_fill);

/* For a block cursor on a cell with these inks, fg is what its character is drawn in. */
struct inks inks_for_cursor(const struct look *look, const struct screen *screen, struct inks cell);

/* With --highlight: a match is marked, and all else recedes. */
struct inks inks_for_highlight(const struct look *look, struct inks cell, struct inks plain,
                               bool is_marked);

#endif
