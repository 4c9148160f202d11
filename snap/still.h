/* A picture of a recording, from its screen to its file. */
#ifndef SNAP_STILL_H
#define SNAP_STILL_H

#include "replay/excerpt.h"
#include "snap/scene/look.h"

#define STILL_FORMATS "png|svg"
enum still_format { STILL_PNG, STILL_SVG };

struct still_options {
    const char *output;
    int format; /* an enum still_format */
    int sheet;  /* how many moments; 0 for the one */
    bool check;
    struct look_options look;
};

/* Of the excerpt's command if it has one, else of the screen at that moment. */
bool still_make(struct excerpt *excerpt, struct moment at, const struct still_options *options,
                struct error *err);

#endif
