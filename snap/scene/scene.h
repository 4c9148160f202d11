/*
 * A screen with its look applied: every colour, glyph and decoration decided.
 * The rasteriser and the SVG writer only draw it, so stills and clips agree.
 */
#ifndef SNAP_SCENE_SCENE_H
#define SNAP_SCENE_SCENE_H

#include "snap/scene/footer.h"
#include "snap/scene/paint.h"

struct scene_row {
    struct paint *paints;
    uint64_t revision; /* changes only when the paints do */
    uint64_t source;   /* the revision of the screen's row */
    int cursor;        /* what of the cursor was painted into it; 0 for none */
    int pointer;       /* the column after it; likewise */
};

struct scene {
    struct look *look;
    struct rect view; /* in cells of the screen, which may be smaller */
    int cols, rows;
    int heading_rows;     /* of those, above the view */
    struct term *heading; /* has the command, with --show-command */
    struct title title;
    struct layout layout;
    struct chrome chrome;
    struct decor footer;
    struct inks plain;    /* of the default style */
    int scrolled_back;    /* rows of history that the next update shows above the screen */
    struct point pointer; /* the cell of the screen that it shows a click on; y is -1 for none */
    struct scene_row *lines;

    struct paint *spare;
    int cursor_row;          /* of the scene, or -1 if it shows no cursor */
    struct paint *blink_row; /* that row as it is in the other half of a blink */
    bool is_unlit;
    color colors[COLOR_SLOTS]; /* as last painted */
    bool reverse_video;
};

/* Fails, before allocating anything, if the picture would be too large. */
bool scene_init(struct scene *scene, struct look *look, struct rect view, struct footer_plan footer,
                struct error *err);

/* Repaints the rows that changed, and tells if any did. A NULL title means the usual one. */
bool scene_update(struct scene *scene, const struct screen *screen, const char *title);

/* Which row of the screen, or of its history, stands at row y of the view. */
int scene_source_row(const struct scene *scene, const struct screen *screen, int y);

/* Lets the look forget the images that this scene no longer shows, once they take much room. */
void scene_sweep_images(const struct scene *scene);

/* After an update. Tells if the footer changed. */
bool scene_set_footer(struct scene *scene, const struct footer_text *text);

/* Takes a blinking cursor away or brings it back, and tells if that changed anything. */
bool scene_blink(struct scene *scene, bool is_lit);

/* The paints of row y without the cursor. Those of any other row than the cursor's are the same. */
const struct paint *scene_bare_row(const struct scene *scene, int y);

/* Those that the cursor changes, lit or not; an empty rectangle if there are none. */
struct rect scene_cursor_cells(const struct scene *scene);

/* Also for a zeroed scene. */
void scene_free(struct scene *scene);

#endif
