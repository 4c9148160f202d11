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

#endif
