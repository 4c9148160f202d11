/* The pixels outside a scene's grid. */
#ifndef SNAP_RASTER_SURROUND_H
#define SNAP_RASTER_SURROUND_H

#include "snap/raster/tiles.h"

/* From this point of the picture on. */
struct tile *tile_of_surround(struct tiles *tiles, const struct scene *scene, struct point at);

#endif
