/*
 * SVGs that stand inline in one page share their ids, classes and keyframes. So each name begins
 * with SVG_ID, which is replaced at the end by letters that depend on the whole document.
 */
#ifndef SNAP_SVG_SVG_IDS_H
#define SNAP_SVG_SVG_IDS_H

#include <stdio.h>

#include "formats/base/buf.h"

/* No text that is written to an SVG has control characters. */
#define SVG_ID "\001\002\003\004"

enum { SVG_ID_LENGTH = sizeof SVG_ID - 1 };

/* With the first letters of `prefix`. */
void svg_ids_replace(struct buf *document, const char *prefix);

void svg_ids_settle(struct buf *document);

/* The same for a file that is open for update. A failure shows in ferror(file). */
void svg_ids_settle_file(FILE *file);

#endif
