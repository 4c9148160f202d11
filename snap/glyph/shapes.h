/* Characters and decorations that are drawn from the cell's measures instead of a font. */
#ifndef SNAP_GLYPH_SHAPES_H
#define SNAP_GLYPH_SHAPES_H

#include "snap/glyph/metrics.h"
#include "snap/glyph/path.h"

/* The underlines come first, in the order of enum underline_shape. */
enum decoration {
    DECOR_UNDERLINE,
    DECOR_DOUBLE_UNDERLINE,
    DECOR_CURLY_UNDERLINE,
    DECOR_DOTTED_UNDERLINE,
    DECOR_DASHED_UNDERLINE,
    DECOR_STRIKE,
    DECOR_OVERLINE,
    DECOR_STRIKE_AND_OVERLINE,
    DECOR_UNDERLINE_CURSOR,
    DECOR_BAR_CURSOR,
    DECOR_POINTER,
};

/* False if the character is left to the fonts. */
bool shape_draw(uint32_t code, const struct metrics *cell, struct path *path);
/* Whether that draws it, leaving aside powerline's, which are icons. */
bool shape_is_ours(uint32_t code);

/* From 0 to 255; below that only for the three shades. */
int shape_opacity(uint32_t code);

/* Blocks and separators, whose colour is part of a picture and not a matter of reading. */
bool shape_is_fill(uint32_t code);

void shape_draw_decoration(enum decoration decoration, const struct metrics *cell,
                           struct path *path);

/* The hollow box that stands for a character that no font has. */
void shape_draw_missing(const struct metrics *cell, int cells, struct path *path);

#endif
