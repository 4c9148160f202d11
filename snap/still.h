/* A picture of a recording, from its screen to its file. */
#ifndef SNAP_STILL_H
#define SNAP_STILL_H

#include "replay/excerpt.h"
#include "snap/output_format.h"
#include "snap/scene/look.h"
#include "snap/scene/shown_rows.h"

#define STILL_FORMATS "png|svg|html|txt"
enum still_format { STILL_PNG, STILL_SVG, STILL_HTML, STILL_TEXT };

extern const struct output_format still_formats[];

struct still_options {
    const char *output;
    int format; /* an enum still_format */
    int sheet;  /* how many moments; 0 for the one */
    bool check, checks_content;
    bool is_full;        /* of all the output up to the moment */
    bool keeps_existing; /* the output must be a new file */
    bool hints;          /* at --full */
    bool is_of_demo;     /* so its folders are made, it is named, and a file that is current is left
                            alone */
    struct look_options look;
    FILE *stream; /* if not NULL, it gets the picture in place of the output file */
};

/*
 * Of the excerpt's command if it has one, else of the screen at that moment, where a full one ends.
 * With `check`, one that is out of date is reported with its rows, and counted in *stale.
 */
bool still_make(struct excerpt *excerpt, struct moment at, const struct still_options *options,
                size_t *stale, struct error *err);

/* Reports and counts a file that is out of date, and shows the rows in which it differs. */
bool still_count_if_stale(const char *path, bool is_plain_text, const struct shown_rows *rows,
                          const struct recording *recording, size_t *stale,
                          const struct error *err);

#endif
