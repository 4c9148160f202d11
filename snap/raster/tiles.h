/* Cell-sized pieces of a picture, each drawn once and then shared. */
#ifndef SNAP_RASTER_TILES_H
#define SNAP_RASTER_TILES_H

#include "snap/scene/scene.h"

/* Pixels are 0xAARRGGBB; only a margin and a window's corners are not opaque. */
#define OPAQUE 0xff000000U

struct tile {
    uint64_t key;
    void *derived; /* a user's own form of the tile, freed with it */
    bool kept;
    uint32_t pixels[];
};

struct tiles {
    const struct look *look;
    int width, height;
    uint8_t levels[256]; /* coverage, rounded to the look's levels of antialiasing */
    bool has_soft_edges; /* a pixel may be partly transparent */
    struct map made;
};

void tiles_init(struct tiles *tiles, const struct look *look);
void tiles_free(struct tiles *tiles);

static inline void pixel_blend(uint32_t *pixel, rgb ink, unsigned amount)
{
    if (amount > 0)
        *pixel = (*pixel & OPAQUE) | rgb_mix(*pixel, ink, amount);
}

/* A tile to draw in. Sharing takes it over, and gives the one with those pixels. */
struct tile *tile_new(const struct tiles *tiles);
struct tile *tiles_share(struct tiles *tiles, struct tile *tile);

/* `at` is where the glyph's cell begins, seen from the tile. */
void tile_draw_glyph(const struct tiles *tiles, struct tile *tile, const struct glyph *glyph,
                     struct point at, rgb ink);

/*
 * Cell x of a row, with what its neighbours' glyphs put there. Just outside the
 * row, `under` is the chrome that italics may lean into; elsewhere it is NULL.
 */
struct tile *tile_of_cell(struct tiles *tiles, const struct paint *row, int cols, int x,
                          struct tile *under);

size_t tiles_bytes(const struct tiles *tiles);

/* Frees every tile that is not marked as kept, and clears the marks. */
void tiles_sweep(struct tiles *tiles);

#endif
