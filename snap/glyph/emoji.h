/* Colour emoji, from a font that holds them as PNG. HarfBuzz turns a sequence into one glyph. */
#ifndef SNAP_GLYPH_EMOJI_H
#define SNAP_GLYPH_EMOJI_H

#include <hb.h>

#include "formats/base/buf.h"
#include "snap/glyph/metrics.h"
#include "snap/glyph/system_fonts.h"
#include "snap/image/bitmap.h"

/* Zeroed is ready. */
struct emoji_font {
    bool searched;
    hb_font_t *font;
};

/* A picture scaled to sit in its cells. */
struct emoji {
    int left, top;
    struct bitmap bitmap;
    struct buf png; /* as the font has it */
};

/* NULL if no font has it. A sequence that the font does not know gives its first picture. */
struct emoji *emoji_load(struct emoji_font *font, struct system_fonts *system,
                         const uint32_t *codes, int count, const struct metrics *metrics,
                         int cells);

void emoji_free(struct emoji *emoji);
void emoji_font_free(struct emoji_font *font);

#endif
