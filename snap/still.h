/* A picture of a recording, from its screen to its file. */
#ifndef SNAP_STILL_H
#define SNAP_STILL_H

#include "replay/excerpt.h"
#include "snap/output_format.h"
#include "snap/scene/look.h"

#define STILL_FORMATS "png|svg|html"
enum still_format { STILL_PNG, STILL_SVG, STILL_HTML };

extern const struct output_format still_formats[];

struct still_options {
    const char *output;
    int format; /* an enum still_format */
    int sheet;  /* how many moments; 0 for the one */
    bool check, checks_content;
    bool is_full;        /* of all the output up to the moment */
    bool keeps_existing; /* the output must be a new file */
    bool hints;          /* at --full */
    struct look_options look;
};

/* Of the excerpt's command if it has one, else of the screen at that moment, where a full one ends.
 */
bool still_make(struct excerpt *excerpt, struct moment at, const struct still_options *options,
                struct error *err);

#endif
