/*
 * Lays the rows of an animated SVG out as lines on one tall plane, so that each is drawn once.
 *
 * The screen is a window on that plane, and scrolling moves the window. A cover hides what lies
 * past the end of the text, so a line that is typed is drawn whole and then uncovered. A line gets
 * a further picture only when a part that has been shown changes. A row that stays while the others
 * move, such as a status line, is pinned in front of the plane.
 */
#ifndef EXPORT_SVG_SCROLL_H
#define EXPORT_SVG_SCROLL_H

#include "export/svg/animation.h"
#include "snap/svg/svg.h"

struct open_line {
    struct paint *paints;
    int seen; /* cells that have been uncovered; the rest are blank so far */
    micros since;
    uint64_t checked; /* the revision of the scene's row that it is known to agree with */
};

struct screen_row {
    uint64_t revision;
    uint64_t hash, previous_hash; /* 0 if it is blank */
    int end;                      /* of its text */
    bool is_pinned, was_ever_pinned;
};

struct scroll {
    const struct scene *scene;
    struct svg *svg;
    struct animation *animation;
    struct ink ground; /* the cover's colour */
    int top;           /* the line at the top of the screen */
    struct open_line *lines;
    struct screen_row *rows;
    struct buf markup;
};

void scroll_init(struct scroll *scroll, const struct scene *scene, struct svg *svg,
                 struct animation *animation);

/* Returns the cell at which the cover starts, which is never before the cursor, if there is one. */
struct point scroll_update(struct scroll *scroll, const struct point *cursor, micros time);

/* Draws the lines that are still open. */
void scroll_finish(struct scroll *scroll);
void scroll_free(struct scroll *scroll);

#endif
