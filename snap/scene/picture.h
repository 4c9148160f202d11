/* A still: one scene, or several side by side on a contact sheet. */
#ifndef SNAP_SCENE_PICTURE_H
#define SNAP_SCENE_PICTURE_H

#include "snap/scene/scene.h"
#include "snap/scene/shown_rows.h"

struct placed_scene {
    struct scene scene;
    struct point at;
};

/* Zeroed is empty. */
struct picture {
    int width, height;
    struct placed_scene *scenes;
    size_t count;
    uint32_t content;  /* see content.h */
    bool has_lost_top; /* lines have scrolled off its screen */
    struct buf text;   /* the file, if it is HTML or plain text */
    struct shown_rows rows;
    bool has_backdrop;
    struct ink backdrop;
};

/* The screen as the look's crop, trim and window have it. */
bool picture_add(struct picture *picture, struct look *look, const struct screen *screen,
                 const char *title, struct error *err);

/* Only adds those rows, for a picture that is never drawn. */
bool picture_add_rows(struct picture *picture, const struct look *look, const struct screen *screen,
                      struct error *err);

/* Sets the size. As a sheet, the scenes go in rows on a backdrop. */
bool picture_arrange(struct picture *picture, bool as_sheet, struct error *err);

void picture_free(struct picture *picture);

#endif
