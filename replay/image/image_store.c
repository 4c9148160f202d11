#include "replay/image/image_store.h"

#include <stdlib.h>
#include <zlib.h>

/* Both kinds begin with their serial. */
static int compare_serials(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void *find(void *items, size_t count, size_t size, uint32_t serial)
{
    return count ? bsearch(&serial, items, count, size, compare_serials) : NULL;
}

struct image *image_store_image(const struct image_store *image_store, uint32_t serial)
{
    return find(image_store->images, image_store->image_count, sizeof(struct image), serial);
}

struct placement *image_store_placement(const struct image_store *image_store, uint32_t serial)
{
    return find(image_store->placements, image_store->placement_count, sizeof(struct placement),
                serial);
}

static void weigh(struct image_store *image_store, const struct image *image, int64_t sign)
{
    image_store->bytes += sign * (int64_t)image->data.length;
    image_store->pixels += sign * image->size.width * image->size.height;
}

static void append_image(struct image_store *image_store, struct image image)
{
    weigh(image_store, &image, 1);
    image_store->images = mem_grow(image_store->images, &image_store->image_capacity,
                                   image_store->image_count + 1, sizeof image);
    image_store->images[image_store->image_count++] = image;
}

static void append_placement(struct image_store *image_store, struct placement placement)
{
    image_store->placements = mem_grow(image_store->placements, &image_store->placement_capacity,
                                       image_store->placement_count + 1, sizeof placement);
    image_store->placements[image_store->placement_count++] = placement;
}

uint32_t image_store_add_image(struct image_store *image_store, struct image image)
{
    const uint64_t identity[] = {mem_hash(buf_string(&image.data), image.data.length), image.format,
                                 image.size.width, image.size.height, image.is_deflated};
    image.serial = ++image_store->last_serial;
    image.checksum = crc32_z(0, (const Bytef *)image.data.data, image.data.length);
    image.hash = mem_hash(identity, sizeof identity);
    append_image(image_store, image);
    return image.serial;
}

uint32_t image_store_add_placement(struct image_store *image_store, struct placement placement)
{
    placement.serial = ++image_store->last_serial;
    append_placement(image_store, placement);
    return placement.serial;
}

static struct image with_own_data(struct image image, const char *bytes)
{
    size_t length = image.data.length;
    image.data = (struct buf){0};
    buf_add(&image.data, bytes, length);
    buf_string(&image.data);
    return image;
}

void image_store_adopt(struct image_store *image_store, const struct image_store *other,
                       uint32_t placement)
{
    const struct placement *theirs = image_store_placement(other, placement);
    if (!theirs || image_store_placement(image_store, placement))
        return;
    if (image_store_is_overfull(image_store)) {
        image_store->faults |= IMAGE_EVICTED;
        return;
    }
    append_placement(image_store, *theirs);
    qsort(image_store->placements, image_store->placement_count, sizeof *theirs, compare_serials);
    const struct image *image = image_store_image(other, theirs->image);
    if (image_store_image(image_store, theirs->image))
        return;
    append_image(image_store, with_own_data(*image, image->data.data));
    qsort(image_store->images, image_store->image_count, sizeof *image, compare_serials);
}

static bool has_too_much(const struct image_store *image_store, size_t images)
{
    return image_store->bytes > MAX_IMAGE_STORE_BYTES ||
           image_store->pixels > MAX_IMAGE_STORE_PIXELS || images > MAX_IMAGE_STORE_COUNT;
}

bool image_store_is_overfull(const struct image_store *image_store)
{
    return has_too_much(image_store, image_store->image_count) ||
           image_store->placement_count > MAX_IMAGE_STORE_COUNT;
}

static void drop_placements(struct image_store *image_store)
{
    size_t kept = 0;
    for (size_t i = 0; i < image_store->image_count; i++)
        image_store->images[i].is_placed = false;
    for (size_t i = 0; i < image_store->placement_count; i++) {
        struct image *image = image_store_image(image_store, image_store->placements[i].image);
        if (!image || image_store->placements[i].is_gone)
            continue;
        image->is_placed = true;
        image_store->placements[kept++] = image_store->placements[i];
    }
    image_store->placement_count = kept;
}

enum eviction { EVICT_UNUSED, EVICT_NAMED, EVICT_PLACED };

static void drop_images(struct image_store *image_store, enum eviction eviction)
{
    size_t kept = 0;
    for (size_t i = 0, count = image_store->image_count; i < count; i++) {
        struct image image = image_store->images[i];
        enum eviction needed = image.is_placed ? EVICT_PLACED
                               : image.id      ? EVICT_NAMED
                                               : EVICT_UNUSED;
        bool must_go = eviction >= needed && has_too_much(image_store, kept + count - i);
        if (needed != EVICT_UNUSED && !must_go) {
            image_store->images[kept++] = image;
            continue;
        }
        image_store->faults |= image.is_placed ? IMAGE_EVICTED : 0;
        weigh(image_store, &image, -1);
        buf_free(&image.data);
    }
    image_store->image_count = kept;
}

void image_store_evict(struct image_store *image_store)
{
    drop_placements(image_store);
    for (size_t i = 0; i + MAX_IMAGE_STORE_COUNT < image_store->placement_count; i++) {
        image_store->placements[i].is_gone = true;
        image_store->faults |= IMAGE_EVICTED;
    }
    for (enum eviction eviction = EVICT_UNUSED; eviction <= EVICT_PLACED; eviction++)
        drop_images(image_store, eviction);
    drop_placements(image_store);
}

void image_store_save(const struct image_store *image_store, struct buf *out)
{
    buf_add(out, image_store, sizeof *image_store);
    buf_add(out, image_store->placements, image_store->placement_count * sizeof(struct placement));
    for (size_t i = 0; i < image_store->image_count; i++) {
        buf_add(out, &image_store->images[i], sizeof(struct image));
        buf_add(out, image_store->images[i].data.data, image_store->images[i].data.length);
    }
}

void image_store_restore(struct image_store *image_store, const char **saved)
{
    struct image_store head;
    mem_take(saved, &head, sizeof head);
    struct image_store restored = {.last_serial = head.last_serial, .faults = head.faults};
    for (size_t i = 0; i < head.placement_count; i++) {
        struct placement placement;
        mem_take(saved, &placement, sizeof placement);
        append_placement(&restored, placement);
    }
    for (size_t i = 0; i < head.image_count; i++) {
        struct image image;
        mem_take(saved, &image, sizeof image);
        append_image(&restored, with_own_data(image, *saved));
        *saved += image.data.length;
    }
    image_store_free(image_store);
    *image_store = restored;
}

void image_store_free(struct image_store *image_store)
{
    for (size_t i = 0; i < image_store->image_count; i++)
        buf_free(&image_store->images[i].data);
    free(image_store->images);
    free(image_store->placements);
    *image_store = (struct image_store){0};
}
