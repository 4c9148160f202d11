/* Outlines from the fonts, fitted to their cells. */
#ifndef SNAP_GLYPH_TEXT_OUTLINE_H
#define SNAP_GLYPH_TEXT_OUTLINE_H

#include "snap/glyph/fonts.h"
#include "snap/glyph/metrics.h"

/* How many cells a word's glyph may reach to either side of the one that it is given to. */
enum { REACH_LEFT = 1, REACH_RIGHT = 2 };

struct text_outline {
    struct fonts *fonts;
    const struct metrics *cell;
    enum face face;
    int cells;
    uint32_t missing; /* set to a code point that no font has */
};

/* Returns false, with the path untouched, if no font has the base character. */
bool text_outline_draw(struct text_outline *text_outline, const struct cluster *text,
                       struct path *path);

/*
 * Letters of one cell each, in the order of reading, shaped together in the font of the first.
 * There is a path for each cell, from the left.
 */
void text_outline_draw_word(struct text_outline *text_outline, const struct cluster *letters,
                            size_t count, struct path *paths);

#endif
