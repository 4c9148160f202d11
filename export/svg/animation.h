/*
 * The parts of an animated SVG. A picture is a piece of markup that is stored once. A strip is a
 * place that shows one picture at a time.
 */
#ifndef EXPORT_SVG_ANIMATION_H
#define EXPORT_SVG_ANIMATION_H

#include "formats/base/map.h"
#include "snap/scene/scene.h"

enum { BLANK_PICTURE = 0 };

/* In drawing order. */
enum plane {
    PLANE_CHROME,
    PLANE_SCROLL, /* has no pictures; it moves the next */
    PLANE_LINES,  /* a strip for each line of the scroll */
    PLANE_COVER,  /* has no pictures; it moves the cover, and the cursor with it */
    PLANE_PINNED, /* a strip for each row of the screen */
    PLANE_CURSOR,
    PLANE_FOOTER,
    PLANES
};

struct change {
    micros time;
    enum plane plane;
    int strip;
    uint32_t picture;
    struct point at;
};

struct stored_picture {
    off_t offset;
    uint32_t length;
    uint32_t uses;   /* by how many strips */
    bool is_defined; /* it is referred to, and not written where it is used */
    uint32_t place;  /* on the strip in hand, from 1; else 0 */
};

struct animation {
    FILE *markup; /* of the pictures, which wait there until it is known how often each is used */
    off_t markup_length;
    struct stored_picture *pictures;
    size_t picture_count, picture_capacity;
    struct map numbers; /* of the pictures, by their keys */

    struct change *changes;
    size_t change_count, change_capacity;
    struct change latest[PLANES];
};

bool animation_open(struct animation *animation, struct error *err);

/* Empties the markup, and returns its number. */
uint32_t animation_add_picture(struct animation *animation, struct buf *markup);

/* The same under a key of the caller's, by which it can be found without writing it again. */
uint32_t animation_add_picture_as(struct animation *animation, uint64_t key, struct buf *markup);
uint32_t animation_find_picture(const struct animation *animation, uint64_t key);

void animation_show(struct animation *animation, struct change change);

/* Orders the changes by plane, strip and time, and drops those that change nothing. */
void animation_sort_into_strips(struct animation *animation);
bool is_same_strip(const struct change *a, const struct change *b);

void animation_close(struct animation *animation);

#endif
