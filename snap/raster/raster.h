/*
 * A scene as pixels: a grid of tiles (the lattice) that also covers the padding and the title bar.
 * The outermost tiles may reach past the picture.
 */
#ifndef SNAP_RASTER_RASTER_H
#define SNAP_RASTER_RASTER_H

#include "snap/raster/tiles.h"

struct raster {
    const struct scene *scene;
    struct tiles *tiles;
    int cols, rows;
    struct point first_cell; /* the lattice place of the scene's first cell */
    struct point offset;     /* the picture's top left, within the first tile */
    struct tile **lattice;
    struct tile **margins; /* for each scene row, the chrome to its left and right */
    uint64_t *row_revisions;
    uint64_t chrome_revision, footer_revision;
    size_t bytes_after_sweep;
};

void raster_init(struct raster *raster, const struct scene *scene, struct tiles *tiles);
void raster_free(struct raster *raster);

/* Catches up with the scene. Returns the lattice rows that it redid, in top and bottom. */
struct rect raster_update(struct raster *raster);

/* Copies one row of the picture, layout.width pixels. */
void raster_read_row(const struct raster *raster, int y, uint32_t *pixels);

/* True when the tiles have outgrown their budget, and raster_sweep is due. */
bool raster_needs_sweep(const struct raster *raster);

/* Frees the tiles that are neither in the lattice nor marked as kept. */
void raster_sweep(struct raster *raster);

#endif
