/* Inline images in SVG. Each is a pattern, so that cells show their shares of it without seams. */
#ifndef SNAP_SVG_SVG_IMAGES_H
#define SNAP_SVG_SVG_IMAGES_H

#include "snap/svg/svg.h"

/* Needs the look's images, so it must come while the paints are those of a scene. */
void svg_define_images(struct svg *svg, const struct paint *paints, int cols);

void svg_write_patches(const struct svg *svg, const struct paint *paints, int cols, bool under_text,
                       struct buf *out);

#endif
