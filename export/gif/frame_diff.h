/* From a changing scene to GIF frames that hold only the cells that changed. */
#ifndef EXPORT_GIF_FRAME_DIFF_H
#define EXPORT_GIF_FRAME_DIFF_H

#include "export/gif/gif_frame.h"
#include "snap/raster/raster.h"

struct differ {
    struct tiles tiles;
    struct raster raster;
    struct palette global; /* the default text's colours, which small frames share */

    struct tile **shown; /* what the viewer has at each place of the lattice */
    uint8_t *states;
    size_t approximate_count;
    struct census census, tile_census;
    uint64_t stamp;
};

/* The differ must stay where it is. */
void differ_init(struct differ *differ, const struct scene *scene);
void differ_free(struct differ *differ);

/* Fills in frame, all but its start and codes. False if no pixel has changed. */
bool differ_next(struct differ *differ, struct frame *frame);

#endif
