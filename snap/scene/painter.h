/* From a row of a screen to its paints. */
#ifndef SNAP_SCENE_PAINTER_H
#define SNAP_SCENE_PAINTER_H

#include "snap/scene/paint.h"

struct painter {
    struct look *look;
    const struct screen *screen;
    int left, cols;    /* the columns to paint */
    struct inks plain; /* of the default style */
    bool highlights;
};

/* Row y may lie in history, or below the screen. */
void paint_row(const struct painter *painter, int y, struct paint *paints);

/* The cursor's row, with the cursor in it. */
void paint_row_with_cursor(const struct painter *painter, struct paint *paints);

/* Over a painted row, in that column of the screen. */
void paint_pointer(const struct painter *painter, int x, struct paint *paints);

#endif
