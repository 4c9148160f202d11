/* A contact sheet: the moments at which the screen changed most, ending on the last. */
#ifndef SNAP_SCENE_CONTACT_SHEET_H
#define SNAP_SCENE_CONTACT_SHEET_H

#include "replay/player.h"
#include "snap/scene/picture.h"

enum { MAX_SHEET = 100 };

/* Adds up to `count` time-stamped scenes: fewer if the recording shows fewer different screens. */
bool sheet_fill(struct picture *picture, struct look *look, struct recording *recording, int count,
                struct moment end, struct error *err);

#endif
