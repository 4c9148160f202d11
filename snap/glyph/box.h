/* Box drawing, U+2500 to U+257F, on whole pixels so that neighbours always join. */
#ifndef SNAP_GLYPH_BOX_H
#define SNAP_GLYPH_BOX_H

#include "snap/glyph/metrics.h"
#include "snap/glyph/path.h"

void box_draw(uint32_t code, const struct metrics *cell, struct path *path);

#endif
