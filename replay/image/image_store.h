/*
 * The images that a terminal holds, as they were sent, and how each is placed. Where a placement
 * stands is known only to the rows that have its slices. Only pictures decode an image.
 */
#ifndef REPLAY_IMAGE_IMAGE_STORE_H
#define REPLAY_IMAGE_IMAGE_STORE_H

#include "replay/term/grid.h"

enum {
    MAX_IMAGE_BYTES = 32000000,
    MAX_IMAGE_PIXELS = 4096 * 4096,
    MAX_IMAGE_SIDE = 16384,
    MAX_IMAGE_STORE_BYTES = 64000000,
    MAX_IMAGE_STORE_PIXELS = 4 * MAX_IMAGE_PIXELS,
    MAX_IMAGE_STORE_COUNT = 4096,
};

enum image_format { IMAGE_SIXEL, IMAGE_RGB, IMAGE_RGBA, IMAGE_PNG, IMAGE_JPEG, IMAGE_GIF };

/* Why an image does not show; a set of these is kept. */
enum image_fault {
    IMAGE_DAMAGED = 1 << 0,
    IMAGE_OVERSIZED = 1 << 1,
    IMAGE_ELSEWHERE = 1 << 2, /* in a file or shared memory, which is never read */
    IMAGE_EVICTED = 1 << 3,
    IMAGE_UNSUPPORTED = 1 << 4,
};

struct image {
    uint32_t serial;
    uint32_t id, number; /* the program's names for it, or 0 */
    enum image_format format;
    struct pixels size;
    bool is_deflated;
    bool is_placed;    /* as of the last eviction */
    uint32_t checksum; /* of the data, and the same in every release */
    uint64_t hash;
    struct buf data; /* has a NUL after it */
};

/* It has no padding, and depends on nothing but what is drawn. */
struct geometry {
    struct rect source; /* in the image's pixels */
    struct rect box;    /* in the terminal's, from the corner of its first cell */
    struct pixels cell;
};

struct placement {
    uint32_t serial, image;
    uint32_t id; /* the program's name for it, or 0 */
    int32_t z;   /* below 0, it lies under the text */
    struct geometry geometry;
    uint64_t char_id; /* it is counted as a character is */
    bool is_gone;
    bool is_virtual; /* it shows wherever placeholder characters name it */
};

/* Zeroed is empty. Both lists are in the order of their serials. */
struct image_store {
    struct image *images;
    struct placement *placements;
    size_t image_count, image_capacity, placement_count, placement_capacity;
    int64_t bytes, pixels;
    uint32_t last_serial;
    unsigned faults;
};

static inline bool image_size_is_allowed(int64_t width, int64_t height)
{
    return width <= MAX_IMAGE_SIDE && height <= MAX_IMAGE_SIDE &&
           width * height <= MAX_IMAGE_PIXELS;
}

/* NULL if it is gone. Pointers hold until the image store changes. */
struct image *image_store_image(const struct image_store *image_store, uint32_t serial);
struct placement *image_store_placement(const struct image_store *image_store, uint32_t serial);

/* These return its serial. The image's data is taken over. */
uint32_t image_store_add_image(struct image_store *image_store, struct image image);
uint32_t image_store_add_placement(struct image_store *image_store, struct placement placement);

/* Copies a placement, and its image if there is room, from another image store. */
void image_store_adopt(struct image_store *image_store, const struct image_store *other,
                       uint32_t placement);

bool image_store_is_overfull(const struct image_store *image_store);

/*
 * Drops the placements that are marked as gone, and the images that have neither a placement nor a
 * name. While the store is over its limits the oldest images go too, the unplaced ones first.
 */
void image_store_evict(struct image_store *image_store);

void image_store_save(const struct image_store *image_store, struct buf *out);
void image_store_restore(struct image_store *image_store, const char **saved);
void image_store_free(struct image_store *image_store);

#endif
