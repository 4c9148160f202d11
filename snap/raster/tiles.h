/* Cell-sized pieces of a picture, each drawn once and then shared. */
#ifndef SNAP_RASTER_TILES_H
#define SNAP_RASTER_TILES_H

#include "snap/scene/scene.h"

/* Pixels are 0xAARRGGBB; only a window's corners are not opaque. */
#define OPAQUE 0xff000000U

struct tile {
    uint64_t key;
    void *derived; /* a user's own form of the tile, freed with it */
    bool kept;
    uint32_t pixels[];
};

struct tiles {
    int width, height;
    uint8_t levels[256]; /* coverage, rounded to the look's levels of antialiasing */
    bool soft_corners;
    struct map made;
};

void tiles_init(struct tiles *tiles, const struct look *look);
void tiles_free(struct tiles *tiles);

/* The chrome's pixels from this point of the picture on. */
struct tile *tile_of_chrome(struct tiles *tiles, const struct chrome *chrome, struct point at);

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
