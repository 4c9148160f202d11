/* Sixel data: what follows the `q` of its control string. Pixels are square. */
#ifndef REPLAY_IMAGE_SIXEL_H
#define REPLAY_IMAGE_SIXEL_H

#include "replay/image/image_store.h"

/* Returns 0, or an enum image_fault. An image with no pixels is none. */
unsigned sixel_measure(const char *data, struct pixels *size);

/* Into 0xAARRGGBB pixels of the measured size, which start out transparent. */
void sixel_draw(const char *data, struct pixels size, uint32_t *pixels);

#endif
