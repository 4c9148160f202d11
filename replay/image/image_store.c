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

struct image *gallery_image(const struct gallery *gallery, uint32_t serial)
{
    return find(gallery->images, gallery->image_count, sizeof(struct image), serial);
}

struct placement *gallery_placement(const struct gallery *gallery, uint32_t serial)
{
    return find(gallery->placements, gallery->placement_count, sizeof(struct placement), serial);
}

static void weigh(struct gallery *gallery, const struct image *image, int64_t sign)
{
    gallery->bytes += sign * (int64_t)image->data.length;
    gallery->pixels += sign * image->size.width * image->size.height;
}

static void append_image(struct gallery *gallery, struct image image)
{
    weigh(gallery, &image, 1);
    gallery->images =
        mem_grow(gallery->images, &gallery->image_capacity, gallery->image_count + 1, sizeof image);
    gallery->images[gallery->image_count++] = image;
}

static void append_placement(struct gallery *gallery, struct placement placement)
{
    gallery->placements = mem_grow(gallery->placements, &gallery->placement_capacity,
                                   gallery->placement_count + 1, sizeof placement);
    gallery->placements[gallery->placement_count++] = placement;
}

uint32_t gallery_add_image(struct gallery *gallery, struct image image)
{
    const uint64_t identity[] = {mem_hash(buf_string(&image.data), image.data.length), image.format,
                                 image.size.width, image.size.height, image.is_deflated};
    image.serial = ++gallery->last_serial;
    image.checksum = crc32_z(0, (const Bytef *)image.data.data, image.data.length);
    image.hash = mem_hash(identity, sizeof identity);
    append_image(gallery, image);
    return image.serial;
}

uint32_t gallery_add_placement(struct gallery *gallery, struct placement placement)
{
    placement.serial = ++gallery->last_serial;
    append_placement(gallery, placement);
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

void gallery_adopt(struct gallery *gallery, const struct gallery *other, uint32_t placement)
{
    const struct placement *theirs = gallery_placement(other, placement);
    if (!theirs || gallery_placement(gallery, placement))
        return;
    if (gallery_is_overfull(gallery)) {
        gallery->faults |= IMAGE_CROWDED_OUT;
        return;
    }
    append_placement(gallery, *theirs);
    qsort(gallery->placements, gallery->placement_count, sizeof *theirs, compare_serials);
    const struct image *image = gallery_image(other, theirs->image);
    if (gallery_image(gallery, theirs->image))
        return;
    append_image(gallery, with_own_data(*image, image->data.data));
    qsort(gallery->images, gallery->image_count, sizeof *image, compare_serials);
}

static bool has_too_much(const struct gallery *gallery, size_t images)
{
    return gallery->bytes > MAX_GALLERY_BYTES || gallery->pixels > MAX_GALLERY_PIXELS ||
           images > MAX_GALLERY_COUNT;
}

bool gallery_is_overfull(const struct gallery *gallery)
{
    return has_too_much(gallery, gallery->image_count) ||
           gallery->placement_count > MAX_GALLERY_COUNT;
}

static void drop_placements(struct gallery *gallery)
{
    size_t kept = 0;
    for (size_t i = 0; i < gallery->image_count; i++)
        gallery->images[i].is_placed = false;
    for (size_t i = 0; i < gallery->placement_count; i++) {
        struct image *image = gallery_image(gallery, gallery->placements[i].image);
        if (!image || gallery->placements[i].is_gone)
            continue;
        image->is_placed = true;
        gallery->placements[kept++] = gallery->placements[i];
    }
    gallery->placement_count = kept;
}

enum hardship { PLENTY, NEED, DIRE_NEED };

static void drop_images(struct gallery *gallery, enum hardship hardship)
{
    size_t kept = 0;
    for (size_t i = 0, count = gallery->image_count; i < count; i++) {
        struct image image = gallery->images[i];
        enum hardship needed = image.is_placed ? DIRE_NEED : image.id ? NEED : PLENTY;
        bool must_go = hardship >= needed && has_too_much(gallery, kept + count - i);
        if (needed != PLENTY && !must_go) {
            gallery->images[kept++] = image;
            continue;
        }
        gallery->faults |= image.is_placed ? IMAGE_CROWDED_OUT : 0;
        weigh(gallery, &image, -1);
        buf_free(&image.data);
    }
    gallery->image_count = kept;
}

void gallery_tidy(struct gallery *gallery)
{
    drop_placements(gallery);
    for (size_t i = 0; i + MAX_GALLERY_COUNT < gallery->placement_count; i++) {
        gallery->placements[i].is_gone = true;
        gallery->faults |= IMAGE_CROWDED_OUT;
    }
    for (enum hardship hardship = PLENTY; hardship <= DIRE_NEED; hardship++)
        drop_images(gallery, hardship);
    drop_placements(gallery);
}

void gallery_save(const struct gallery *gallery, struct buf *out)
{
    buf_add(out, gallery, sizeof *gallery);
    buf_add(out, gallery->placements, gallery->placement_count * sizeof(struct placement));
    for (size_t i = 0; i < gallery->image_count; i++) {
        buf_add(out, &gallery->images[i], sizeof(struct image));
        buf_add(out, gallery->images[i].data.data, gallery->images[i].data.length);
    }
}

void gallery_restore(struct gallery *gallery, const char **saved)
{
    struct gallery head;
    mem_take(saved, &head, sizeof head);
    struct gallery restored = {.last_serial = head.last_serial, .faults = head.faults};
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
    gallery_free(gallery);
    *gallery = restored;
}

void gallery_free(struct gallery *gallery)
{
    for (size_t i = 0; i < gallery->image_count; i++)
        buf_free(&gallery->images[i].data);
    free(gallery->images);
    free(gallery->placements);
    *gallery = (struct gallery){0};
}
