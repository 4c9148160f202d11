/* A picture in memory, and what it looks like at another size. */
#ifndef SNAP_IMAGE_BITMAP_H
#define SNAP_IMAGE_BITMAP_H

#include "formats/base/buf.h"
#include "snap/glyph/path.h"

/* Zeroed is none. */
struct bitmap {
    int width, height;
    uint32_t *pixels; /* 0xAARRGGBB, not premultiplied */
};

/* Transparent. */
struct bitmap bitmap_new(int width, int height);

/* Fails if it is damaged, or over `max` pixels a side. */
bool bitmap_from_png(struct bitmap *bitmap, const struct buf *png, int max);
void bitmap_write_png(const struct bitmap *bitmap, struct buf *out);

/* The pixel at x, y of `area`, if that were drawn `size` pixels large. */
uint32_t bitmap_sample(const struct bitmap *bitmap, struct bounds area, struct vec size, int x,
                       int y);

struct bitmap bitmap_scale(const struct bitmap *bitmap, struct bounds area, int width, int height);
void bitmap_free(struct bitmap *bitmap);

#endif
