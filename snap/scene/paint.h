/* One cell of a picture, with every colour, glyph and image decided. */
#ifndef SNAP_SCENE_PAINT_H
#define SNAP_SCENE_PAINT_H

#include "snap/scene/ink.h"

/* In drawing order. */
enum layer_kind { LAYER_UNDERLINE, LAYER_TEXT, LAYER_LINES, LAYER_CURSOR, LAYERS };

struct layer {
    const struct glyph *glyph; /* NULL for none, with a zeroed ink */
    struct ink ink;
};

/* A cell's share of an image. Zeroed is none. */
struct patch {
    uint64_t image : IMAGE_KEY_BITS;
    uint64_t column : 10, line : 10; /* counted from the image's first cell */
    uint64_t is_under_text : 1;
};

enum { PATCHES = 2 };

/* It has no padding, so memcmp compares paints. */
struct paint {
    struct layer layers[LAYERS];
    struct patch patches[PATCHES]; /* the upper one last */
    struct ink background;
    uint32_t text; /* as glyphs_number_text gives it, in the order of reading; concealed, a space */
    uint32_t link; /* as links_number gives it */
};

static inline struct layer make_layer(const struct glyph *glyph, struct ink ink)
{
    return (struct layer){glyph, glyph && !glyph->emoji ? ink : (struct ink){{0}}};
}

#endif
