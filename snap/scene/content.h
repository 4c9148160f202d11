/*
 * A checksum of what a still shows: its cells, their styles and the look. It depends on no font
 * file and on nothing about drawing. Pictures store it, so what goes into it must never change.
 */
#ifndef SNAP_SCENE_CONTENT_H
#define SNAP_SCENE_CONTENT_H

#include "snap/scene/scene.h"

/* Goes on from `checksum`, which is 0 for the first scene. */
uint32_t content_add_scene(uint32_t checksum, const struct scene *scene,
                           const struct screen *screen);

/* Of one row's part of the view; 0 if that is blank. `cols` is the screen's width. */
uint32_t content_of_row(const struct row *row, struct rect view, int cols);

/* Of the look alone. */
uint32_t content_of_look(const struct look *look);

#endif
