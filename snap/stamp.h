/*
 * The checksums that a still carries, so that a check can tell its content from how it was drawn.
 */
#ifndef SNAP_STAMP_H
#define SNAP_STAMP_H

#include "snap/scene/picture.h"

/* "ttyreel content 1a2b3c4d fonts 5e6f7a8b": plain in both formats, and so found by a search. */
struct stamp {
    char text[48];
};

struct stamp stamp_of(const struct picture *picture);

/*
 * A PNG also carries a checksum of each row. It carries no text, which would outlast a blur that
 * someone paints over it.
 */
void stamp_write_rows(const struct picture *picture, struct buf *out);

/* Adds the rows that a still in any format shows, as far as it tells them. */
void stamp_read_rows(const char *path, bool is_plain_text, struct shown_rows *rows);

/* Fails with STATUS_NO_MATCH unless the file shows what the picture does. */
bool stamp_compare(const struct picture *picture, const char *path, struct error *err);

/* To the failure of an exact comparison, adds its cause if the content is the same. */
void stamp_explain(const struct picture *picture, const char *path, struct error *err);

#endif
