/* Characters that fill parts of a cell: blocks, sextants, octants and wedges. */
#ifndef SNAP_GLYPH_BLOCKS_H
#define SNAP_GLYPH_BLOCKS_H

#include "snap/glyph/metrics.h"
#include "snap/glyph/path.h"

bool is_block(uint32_t code);
void block_draw(uint32_t code, const struct metrics *cell, struct path *path);

/* Where that many parts of a length end. Every shape splits a cell at the same pixels. */
int block_split(int length, int parts, int of);

#endif
