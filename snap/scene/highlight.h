/* Which cells --highlight marks. A match may run over the rows of a wrapped line. */
#ifndef SNAP_SCENE_HIGHLIGHT_H
#define SNAP_SCENE_HIGHLIGHT_H

#include "replay/pattern.h"
#include "replay/term/line.h"

/* Zeroed marks nothing. */
struct highlight {
    struct pattern *pattern;
    bool has_matched;

    struct line line;     /* the last one that was searched */
    struct buf is_marked; /* a byte for each of its bytes */
};

/* The grid may have changed since the last row. */
void highlight_forget(struct highlight *highlight);

/* Sets a mark for each stored cell of row y. */
void highlight_mark_row(struct highlight *highlight, const struct grid *grid, int y, bool *marks);

void highlight_free(struct highlight *highlight);

#endif
