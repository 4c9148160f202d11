/*
 * Where the parts of a picture lie, in pixels. From the outside in: the margin, then the window,
 * which from top to bottom has a bar, the grid in its padding, and a footer.
 */
#ifndef SNAP_SCENE_LAYOUT_H
#define SNAP_SCENE_LAYOUT_H

#include "snap/scene/look.h"

enum { MAX_PICTURE_SIDE = 16384, MAX_PICTURE_PIXELS = 100000000 };

/* What a clip's footer has room for. Zeroed is no footer. */
struct footer_plan {
    int caption_lines;
    bool has_keys, has_progress;
};

struct layout {
    int width, height;
    struct rect window;
    struct point grid; /* its top left corner */
    int margin, padding, bar_height, top_radius, bottom_radius;
    struct footer_plan footer_plan;
    struct rect footer;
};

bool picture_size_check(int64_t width, int64_t height, struct error *err);

/* A measure of the window, given for the default font size. */
int layout_measure(const struct look *look, double pixels);

/* Changes the size of the look's font, so that the cells fit its --width and --height. */
bool layout_plan(struct layout *layout, struct look *look, struct size cells,
                 struct footer_plan footer, struct error *err);

/* The cells that fit --width and --height. A side for which there is none stays as it is. */
struct size layout_cells_that_fit(const struct look *look, struct size cells,
                                  struct footer_plan footer);

/* The height of the row of keys, with the gap above it. */
int layout_keys_height(const struct look *look);

#endif
