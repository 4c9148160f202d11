/* A cluster's outline from the fonts: fitted to its cells, with its marks on their base. */
#ifndef SNAP_GLYPH_LETTERING_H
#define SNAP_GLYPH_LETTERING_H

#include "replay/term/cluster.h"
#include "snap/glyph/fonts.h"
#include "snap/glyph/metrics.h"

struct lettering {
    struct fonts *fonts;
    const struct metrics *cell;
    enum face face;
    int cells;
    uint32_t missing; /* set to a code point that no font has */
};

/* Returns false, with the path untouched, if no font has the base character. */
bool lettering_draw(struct lettering *lettering, const struct cluster *text, struct path *path);

#endif
