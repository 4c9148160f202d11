/* What depends on a letter's neighbours: joined forms, ligatures, and the direction of reading. */
#ifndef SNAP_SCENE_TYPESET_H
#define SNAP_SCENE_TYPESET_H

#include "snap/scene/paint.h"

/*
 * Changes a row that was painted cell by cell. No ligature takes in the column `apart`, which may
 * be -1. Returns the column to which that has moved.
 */
int typeset_row(struct look *look, struct paint *paints, int cols, int apart);

/*
 * For a row's first code points: each cell's level, which is odd if it is read from the right, and
 * the column in which it shows. False if all stay where they are.
 */
bool typeset_find_columns(uint32_t *codes, int cols, int8_t *levels, int *columns);

#endif
