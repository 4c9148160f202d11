/* A picture as an SVG document, with a line of its own for each row of the screen. */
#ifndef SNAP_SVG_SVG_FILE_H
#define SNAP_SVG_SVG_FILE_H

#include "snap/scene/picture.h"

/* A failed write shows in ferror(file). */
void svg_file_write(const struct picture *picture, FILE *file);

/* Fails with STATUS_NO_MATCH, saying where, if the file's bytes are not the picture's. */
bool svg_file_compare(const struct picture *picture, const char *path, struct error *err);

#endif
