/* The targets that an SVG may link to, each under one number. */
#ifndef SNAP_SCENE_LINKS_H
#define SNAP_SCENE_LINKS_H

#include "formats/base/map.h"
#include "formats/base/words.h"

/* Zeroed is empty. */
struct links {
    struct map numbers;
    struct words targets;
};

/* From 1; or 0 for NULL, and for any scheme but http, https and mailto. */
uint32_t links_number(struct links *links, const char *target);
const char *links_target(const struct links *links, uint32_t number);
void links_free(struct links *links);

#endif
