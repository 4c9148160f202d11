/* From a changing scene to GIF frames that hold only the cells that changed. */
#ifndef EXPORT_GIF_FRAME_DIFF_H
#define EXPORT_GIF_FRAME_DIFF_H

#include "export/gif/gif_frame.h"
#include "snap/raster/raster.h"

struct frame_diff {
    struct tiles tiles;
    struct raster raster;
    struct palette global; /* the default text's colours, which small frames share */

    struct tile **shown; /* what the viewer has at each place of the lattice */
    uint8_t *states;
    size_t approximate_count;
    struct histogram histogram, tile_histogram;
    uint64_t stamp;
};

/* The frame diff must stay where it is. */
void frame_diff_init(struct frame_diff *diff, const struct scene *scene);
void frame_diff_free(struct frame_diff *diff);

/* Fills in frame, all but its start and codes. False if no pixel has changed. */
bool frame_diff_next(struct frame_diff *diff, struct gif_frame *frame);

#endif
