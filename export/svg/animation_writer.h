/*
 * Writes an animation as SVG. A strip that changes has its pictures in a column behind a window,
 * and a CSS animation moves that on in steps.
 */
#ifndef EXPORT_SVG_ANIMATION_WRITER_H
#define EXPORT_SVG_ANIMATION_WRITER_H

#include "export/svg/animation.h"

struct animation_writer {
    const struct scene *scene;
    const char *cover; /* its markup, with its corner at the origin */
    micros end;
    bool loops, rests_on_first_frame;
};

/* The pictures that are used again, as definitions; then all strips. */
bool animation_write(struct animation *animation, const struct animation_writer *plan, FILE *file,
                     struct error *err);

#endif
