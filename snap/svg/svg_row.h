/* A row's cells as SVG. */
#ifndef SNAP_SVG_SVG_ROW_H
#define SNAP_SVG_SVG_ROW_H

#include "snap/svg/svg.h"

/* Defines each image as a pattern, so that cells show their shares of it without seams. Call it
 * while the paints are those of a scene. */
void svg_define_images(struct svg *svg, const struct paint *paints, int cols);

/* With the first one's top left at the origin. Backgrounds in `ground`, if given, are left out. */
void svg_write_cells(struct svg *svg, const struct paint *paints, int cols,
                     const struct ink *ground, struct buf *out);

/* The same with its text. Nothing if it is blank. */
void svg_write_row(struct svg *svg, const struct paint *paints, int cols, struct ink ground,
                   struct buf *out);

#endif
