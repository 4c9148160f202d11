/* What surrounds the grid: the padding and, with --window, a border, a title bar and its title. */
#ifndef SNAP_SCENE_CHROME_H
#define SNAP_SCENE_CHROME_H

#include "snap/scene/ink.h"

enum { MAX_PICTURE_SIDE = 16384, MAX_PICTURE_PIXELS = 100000000, MAX_PANELS = 6 };

/* In pixels. */
struct layout {
    int width, height;
    struct point grid; /* its top left corner */
    int padding, bar_height;
};

/* A rectangle with rounded corners. The first gives the picture its outline. */
struct panel {
    struct rect area;
    int top_radius, bottom_radius;
    struct ink ink;
};

struct title_letter {
    const struct glyph *glyph;
    int x;
};

/* Zeroed is ready for chrome_update. */
struct chrome {
    uint64_t revision;
    struct ink background;
    struct panel panels[MAX_PANELS];
    int panel_count;

    struct buf title; /* as shown: cut to fit */
    struct rect title_area;
    struct ink title_ink;
    struct title_letter *letters;
    size_t letter_count, letter_capacity;
    uint64_t source_hash;
};

bool picture_size_check(int64_t width, int64_t height, struct error *err);

bool layout_plan(struct layout *layout, const struct look *look, struct size cells,
                 struct error *err);

/* `plain` has the inks of the default style. Changes the revision only if the chrome changes. */
void chrome_update(struct chrome *chrome, struct look *look, const struct layout *layout,
                   struct inks plain, const char *title);
void chrome_free(struct chrome *chrome);

#endif
