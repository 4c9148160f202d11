/*
 * Resizing a grid. The cursor stays on its character; its x may equal the
 * width, before and after, which means that a wrap is pending.
 */
#ifndef REPLAY_TERM_REFLOW_H
#define REPLAY_TERM_REFLOW_H

#include "replay/term/grid.h"

typedef void row_visitor(void *user, struct row *row);

/* Wraps lines anew. Rows that leave the screen go to history, and to on_leave. */
void grid_reflow(struct grid *grid, struct size size, struct point *cursor, row_visitor *on_leave,
                 void *user);

/* Cuts or pads rows, for the alternate screen, whose program repaints it. */
void grid_crop(struct grid *grid, struct size size, struct point *cursor);

#endif
