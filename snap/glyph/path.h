/*
 * Filled outlines in pixels, with y pointing down. Both back ends draw text and shapes from them.
 */
#ifndef SNAP_GLYPH_PATH_H
#define SNAP_GLYPH_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct vec {
    double x, y;
};

struct bounds {
    double left, top, right, bottom;
};

struct path_step {
    char verb;            /* as in SVG: 'M', 'L', 'Q' or 'C' */
    struct vec points[3]; /* control points, then the end */
};

/* Zeroed is empty. Every contour is closed. */
struct path {
    struct path_step *steps;
    size_t count, capacity;
};

/* Coverage from 0 to 255, placed at left and top. */
struct mask {
    int left, top, width, height;
    uint8_t *coverage;
};

static inline int step_points(const struct path_step *step)
{
    return step->verb == 'C' ? 3 : step->verb == 'Q' ? 2 : 1;
}

void path_add(struct path *path, struct path_step step);

/* These all wind one way, so they may overlap. */
void path_add_rect(struct path *path, double left, double top, double right, double bottom);
void path_add_polygon(struct path *path, const struct vec *points, size_t count);
void path_add_disc(struct path *path, struct vec centre, double radius);
void path_add_stroke(struct path *path, const struct vec *points, size_t count, double width);

/* Maps x to x * scale.x - y * slant + shift.x, and y likewise without slant. */
void path_transform(struct path *path, struct vec scale, double slant, struct vec shift);
void path_append(struct path *path, const struct path *other, struct vec shift);

/* Zeroed if the path is empty. */
struct bounds path_bounds(const struct path *path);

/* The caller frees the coverage. Nothing outside `clip` is drawn. */
struct mask path_rasterize(const struct path *path, struct bounds clip);

void path_free(struct path *path);

#endif
