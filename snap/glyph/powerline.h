/* The separators of status lines and prompts, which must meet their neighbours exactly. */
#ifndef SNAP_GLYPH_POWERLINE_H
#define SNAP_GLYPH_POWERLINE_H

#include "snap/glyph/metrics.h"
#include "snap/glyph/path.h"

/* False if the character is none of them. */
bool powerline_draw(uint32_t code, const struct metrics *cell, struct path *path);

/* Those that continue a neighbour's background. */
bool powerline_is_solid(uint32_t code);

#endif
