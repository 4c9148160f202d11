/* Text and path data, as SVG spells them. */
#ifndef SNAP_SVG_SVG_SYNTAX_H
#define SNAP_SVG_SVG_SYNTAX_H

#include "formats/base/buf.h"
#include "snap/glyph/path.h"

/* For the content of an element. */
void svg_write_escaped(const char *text, size_t length, struct buf *out);

/* With a space before it. */
void svg_write_attribute(const char *name, const char *value, struct buf *out);

/* As the data of a path, after its opening quote. */
void svg_write_path(const struct path *path, struct buf *out);

#endif
