/* An image that a terminal holds, as pixels. Of an animated GIF, the first frame. */
#ifndef SNAP_IMAGE_DECODE_H
#define SNAP_IMAGE_DECODE_H

#include "replay/image/image_store.h"
#include "snap/image/bitmap.h"

/* It has the image's size; or it is zeroed, if the image is damaged. */
struct bitmap image_decode(const struct image *image);

#endif
