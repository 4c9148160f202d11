/* Text as a font lays it out, through HarfBuzz: marks on their bases, joined forms, ligatures. */
#ifndef SNAP_GLYPH_SHAPING_H
#define SNAP_GLYPH_SHAPING_H

#include "snap/glyph/font.h"

struct shaped_glyph {
    int id;
    size_t letter; /* the first that it stands for */
    struct vec at; /* from the left end of the baseline */
    double advance;
    bool is_plain; /* it is just what its letter would be alone */
};

/* From left to right. The caller frees the glyphs. */
struct shaped {
    struct shaped_glyph *glyphs;
    size_t count;
    double advance;
    bool is_right_to_left;
};

/* The letters are in the order of reading. */
struct shaped shape_letters(struct font *font, const struct cluster *letters, size_t count,
                            double em);

/* Whether its script changes a letter's form or place by its neighbours. */
bool code_needs_shaping(uint32_t code);

#endif
