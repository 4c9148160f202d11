/* A frame's colours: exact while there are at most 256, and otherwise the best 256. */
#ifndef EXPORT_GIF_PALETTE_H
#define EXPORT_GIF_PALETTE_H

#include "formats/base/buf.h"

enum { GIF_COLORS = 256 };

/* As a pixel; every other is opaque. */
#define TRANSPARENT 0U

struct histogram_entry {
    uint32_t pixel;
    uint32_t index; /* in the palette, once there is one */
    uint64_t count;
};

/* The distinct colours of a frame. Zeroed is empty. */
struct histogram {
    struct histogram_entry *entries;
    size_t count, capacity;
    uint32_t *slots; /* a hash table of entry numbers, from 1 */
    size_t slot_count;
};

struct palette {
    uint32_t pixels[GIF_COLORS];
    int count;
    int transparent; /* its index, or -1 */
};

/* Valid until the next call that adds a colour. */
struct histogram_entry *histogram_add(struct histogram *histogram, uint32_t pixel, uint64_t count);
void histogram_clear(struct histogram *histogram);
void histogram_free(struct histogram *histogram);

/* Both set every entry's index. The second fails unless the palette has all of the colours. */
void palette_choose(struct palette *palette, struct histogram *histogram);
bool palette_reuse(const struct palette *palette, struct histogram *histogram);

/* The bits that a pixel takes: from 2, the least that GIF allows, to 8. */
int palette_depth(const struct palette *palette);

#endif
