/* The one kind of TIFF that chafa sends to iTerm2: little-endian RGB or RGBA in one plain strip. */
#ifndef REPLAY_IMAGE_TIFF_H
#define REPLAY_IMAGE_TIFF_H

#include "replay/image/image_store.h"

#define TIFF_SIGNATURE "II*"

/* Leaves the image as raw pixels. Returns 0, or an enum image_fault. */
unsigned tiff_unwrap(struct image *image);

#endif
