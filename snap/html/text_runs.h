/* A row as text, cut into runs that each become one element. */
#ifndef SNAP_HTML_TEXT_RUNS_H
#define SNAP_HTML_TEXT_RUNS_H

#include "snap/html/style_table.h"

struct text_run {
    size_t bytes;
    uint32_t units; /* of UTF-16, by which a browser counts */
    uint32_t style;
};

/* Zeroed is ready, and it can be filled again. */
struct row_runs {
    struct buf text;
    struct text_run *runs;
    size_t count, capacity;
    bool wraps;
};

/* Of the columns from `left` up to `right`. */
void row_runs_fill(struct row_runs *runs, struct style_table *table, const struct screen *screen,
                   const struct row *row, int left, int right);

/*
 * Appends `["text",units,style,...]`, with a last 1 if it wraps; or just the string if all of it is
 * plain.
 */
void row_runs_write_json(const struct row_runs *runs, struct buf *out);
void row_runs_free(struct row_runs *runs);

#endif
