/* What few rows have: the targets of their links, and their shares of images. */
#ifndef REPLAY_TERM_ROW_EXTRAS_H
#define REPLAY_TERM_ROW_EXTRAS_H

#include "formats/base/buf.h"

enum { MAX_LINK = 2083, MAX_ROW_SLICES = 64 };

/* One row of a placed image. */
struct image_slice {
    uint32_t placement;
    uint16_t left;       /* the column at which the image begins */
    uint16_t from, to;   /* the columns in which it still shows */
    uint16_t line;       /* which of the image's rows of cells this is */
    uint8_t is_cellular; /* text and erasing remove it, as they do a character */
    uint8_t is_named;    /* the program can take it away again, and show what is under it */
    uint16_t covers;     /* later slices that lie over all of it */
};

struct row_extras {
    struct buf links;           /* each with a NUL after it */
    struct image_slice *slices; /* the oldest first */
    size_t slice_count, slice_capacity;
};

struct row;

struct row_extras *row_extras_of(struct row *row);
void row_drop_extras(struct row *row);

/* For the `link` of a style that is put in this row next; 0 if the row has no room for it. */
uint32_t row_number_link(struct row *row, const char *target);

/* Replaces each target by what `change` makes of it. */
void row_change_links(struct row *row, void (*change)(void *user, struct buf *text), void *user);

void row_add_slice(struct row *row, struct image_slice slice);

/* Takes these columns out of the cellular slices. */
void row_cut_slices(struct row *row, int from, int to);

#endif
