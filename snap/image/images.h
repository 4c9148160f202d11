/*
 * The images that pictures show, each decoded once. A key stands for an image and how it is placed.
 */
#ifndef SNAP_IMAGE_IMAGES_H
#define SNAP_IMAGE_IMAGES_H

#include "formats/base/map.h"
#include "replay/image/image_store.h"
#include "snap/glyph/metrics.h"
#include "snap/image/bitmap.h"

enum { IMAGE_KEY_BITS = 43 };

struct decoded {
    struct bitmap bitmap; /* zeroed if it is damaged */
    bool is_kept;
};

struct shown_image {
    struct decoded *decoded;
    struct geometry geometry;
    bool is_kept;
};

/* Zeroed is empty. */
struct images {
    struct map decoded, shown;
    size_t bytes, bytes_after_sweep;
    unsigned faults;
    bool has_shown_any;
};

/* Returns its key, or 0 if it cannot be shown. */
uint64_t images_show(struct images *images, const struct image_store *image_store,
                     const struct placement *placement);

struct shown_image *images_find(const struct images *images, uint64_t key);

/* In the pixels of the image itself, the part that is shown. */
struct bounds shown_image_source(const struct shown_image *shown);

/* In a picture with such cells, from the corner of its first one. It is never empty. */
struct rect shown_image_box(const struct shown_image *shown, const struct metrics *cell);

/* Its pixels alone as a PNG, and no more of them than a dense screen would show. */
void shown_image_write_base64(const struct shown_image *shown, const struct metrics *cell,
                              struct buf *out);

/* True when a sweep is due, which frees all that is not marked as kept, and clears the marks. */
bool images_need_sweep(const struct images *images);
void images_sweep(struct images *images);

/* Of the images that were left out, and that those drawn were not searched for secrets. */
void images_warn(const struct images *images, bool was_redacted);

void images_free(struct images *images);

#endif
