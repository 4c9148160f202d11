#include "snap/image/images.h"

#include <math.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "snap/image/decode.h"

enum { SPARE_BYTES = 16000000, BYTES_OF_AN_ENTRY = 256 };

/* Only a contact sheet, which shows many screens at once, can come to this. */
#define MAX_BYTES (2 * sizeof(uint32_t) * MAX_IMAGE_STORE_PIXELS)

static size_t bytes_of(const struct bitmap *bitmap)
{
    return BYTES_OF_AN_ENTRY + sizeof(uint32_t) * bitmap->width * bitmap->height;
}

static struct decoded *decode_once(struct images *images, const struct image *image)
{
    struct decoded *decoded = map_get(&images->decoded, image->hash);
    if (decoded)
        return decoded;
    if (images->bytes > MAX_BYTES) {
        images->faults |= IMAGE_EVICTED;
        return NULL;
    }
    decoded = mem_alloc(1, sizeof *decoded);
    decoded->bitmap = image_decode(image);
    images->faults |= decoded->bitmap.pixels ? 0 : IMAGE_DAMAGED;
    images->bytes += bytes_of(&decoded->bitmap);
    map_put(&images->decoded, image->hash, decoded);
    return decoded;
}

uint64_t images_show(struct images *images, const struct image_store *image_store,
                     const struct placement *placement)
{
    const struct image *image = image_store_image(image_store, placement->image);
    struct decoded *decoded = image ? decode_once(images, image) : NULL;
    if (!decoded || !decoded->bitmap.pixels)
        return 0;
    uint64_t hash = image->hash ^ mem_hash(&placement->geometry, sizeof placement->geometry);
    uint64_t key = hash >> (64 - IMAGE_KEY_BITS) | 1;
    if (!images_find(images, key)) {
        struct shown_image *shown = mem_alloc(1, sizeof *shown);
        *shown = (struct shown_image){decoded, .geometry = placement->geometry};
        map_put(&images->shown, key, shown);
        images->bytes += BYTES_OF_AN_ENTRY;
    }
    images->has_shown_any = true;
    return key;
}

struct shown_image *images_find(const struct images *images, uint64_t key)
{
    return map_get(&images->shown, key);
}

struct bounds shown_image_source(const struct shown_image *shown)
{
    struct rect source = shown->geometry.source;
    return (struct bounds){source.left, source.top, source.right, source.bottom};
}

/* No more than this can lie on a screen. */
static int rescale(int pixels, int from_cell, int to_cell)
{
    return (int)fmin(round((double)pixels * to_cell / from_cell), 1 << 30);
}

struct rect shown_image_box(const struct shown_image *shown, const struct metrics *cell)
{
    struct rect box = shown->geometry.box;
    struct pixels theirs = shown->geometry.cell;
    int left = rescale(box.left, theirs.width, cell->width);
    int top = rescale(box.top, theirs.height, cell->height);
    return (struct rect){left, top, MAX(rescale(box.right, theirs.width, cell->width), left + 1),
                         MAX(rescale(box.bottom, theirs.height, cell->height), top + 1)};
}

static int stored_length(double source, int shown)
{
    enum { DENSEST_SCREEN = 2 };
    return (int)MIN(source, (double)DENSEST_SCREEN * shown);
}

void shown_image_write_base64(const struct shown_image *shown, const struct metrics *cell,
                              struct buf *out)
{
    struct bounds source = shown_image_source(shown);
    struct rect box = shown_image_box(shown, cell);
    struct bitmap stored =
        bitmap_scale(&shown->decoded->bitmap, source,
                     stored_length(source.right - source.left, box.right - box.left),
                     stored_length(source.bottom - source.top, box.bottom - box.top));
    struct buf png = {0};
    bitmap_write_png(&stored, &png);
    text_add_base64(out, png.data, png.length);
    buf_free(&png);
    bitmap_free(&stored);
}

bool images_need_sweep(const struct images *images)
{
    return images->bytes > images->bytes_after_sweep + SPARE_BYTES;
}

static void free_decoded(void *decoded)
{
    bitmap_free(&((struct decoded *)decoded)->bitmap);
    free(decoded);
}

void images_sweep(struct images *images)
{
    struct images kept = {.faults = images->faults, .has_shown_any = images->has_shown_any};
    for (size_t i = 0; i < images->shown.capacity; i++) {
        struct map_slot *slot = &images->shown.slots[i];
        struct shown_image *shown = slot->value;
        if (!shown || !shown->is_kept)
            continue;
        shown->is_kept = false;
        shown->decoded->is_kept = true;
        map_put(&kept.shown, slot->key, shown);
        kept.bytes += BYTES_OF_AN_ENTRY;
        slot->value = NULL;
    }
    for (size_t i = 0; i < images->decoded.capacity; i++) {
        struct map_slot *slot = &images->decoded.slots[i];
        struct decoded *decoded = slot->value;
        if (!decoded || !decoded->is_kept)
            continue;
        decoded->is_kept = false;
        map_put(&kept.decoded, slot->key, decoded);
        kept.bytes += bytes_of(&decoded->bitmap);
        slot->value = NULL;
    }
    images_free(images);
    *images = kept;
    images->bytes_after_sweep = kept.bytes;
}

void images_warn(const struct images *images, bool was_redacted)
{
    static const struct {
        enum image_fault fault;
        const char *reason;
    } reasons[] = {
        {IMAGE_DAMAGED, "is damaged"},
        {IMAGE_OVERSIZED, "is too large (the limits: 32 MB, 16 megapixels, 16384 pixels a side)"},
        {IMAGE_ELSEWHERE, "lay in a file or shared memory, and is not in the recording"},
        {IMAGE_EVICTED, "is one too many (the limits for all: 64 MB, 64 megapixels, 4096 images)"},
        {IMAGE_UNSUPPORTED, "has a format or a kind of placement that is not supported"},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (images->faults & reasons[i].fault)
            warn("skipped an image that %s", reasons[i].reason);
    if (images->has_shown_any && was_redacted)
        warn("redaction cannot see into an image: look at it before you share it, or give "
             "--no-images");
}

void images_free(struct images *images)
{
    map_free(&images->shown, free);
    map_free(&images->decoded, free_decoded);
}
