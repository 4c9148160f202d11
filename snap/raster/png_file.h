/* A picture as PNG, a row at a time. */
#ifndef SNAP_RASTER_PNG_FILE_H
#define SNAP_RASTER_PNG_FILE_H

#include "snap/scene/picture.h"

/* A failed write shows in ferror(file). */
bool png_file_write(const struct picture *picture, FILE *file, struct error *err);

/* Fails with STATUS_NO_MATCH, saying where, if the file's pixels are not the picture's. */
bool png_file_compare(const struct picture *picture, const char *path, struct error *err);

#endif
