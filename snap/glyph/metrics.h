/* The measures of a cell, in pixels. */
#ifndef SNAP_GLYPH_METRICS_H
#define SNAP_GLYPH_METRICS_H

struct metrics {
    int width, height;
    int baseline; /* from the top */
    int stroke;   /* of a light line */
    double em;
};

#endif
