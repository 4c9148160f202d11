/*
 * A part of a page's data that a browser can unpack by itself: distinct rows and their styles, and
 * three lists that refer to the rows. docs/browser.md has the format.
 */
#ifndef EXPORT_HTML_CHUNK_H
#define EXPORT_HTML_CHUNK_H

#include "snap/html/text_runs.h"

/*
 * Each number is written as its difference from the one before, which compresses to almost nothing.
 */
struct entries {
    struct buf json;
    micros time;
    int64_t place, row;
};

/* Zeroed, with the table's look set, is ready. */
struct chunk {
    struct style_table table;
    struct row_runs runs;
    struct buf rows, ground;
    struct map by_revision, by_content;
    uint32_t row_count;
    struct entries frames, lines, seen;
    uint32_t on_screen[MAX_SCREEN_SIDE];
    int64_t last_frame[4];
    size_t first_frame_bytes; /* 0 until it has a frame */
};

/* Its number; 0 for a blank one. */
uint32_t chunk_add_row(struct chunk *chunk, const struct screen *screen, const struct row *row);

/* Tells if it differs from the one before. The first of a chunk has every row. */
bool chunk_add_frame(struct chunk *chunk, const struct screen *screen, micros time);

/* A line. One that replaces another on the screen has the same place. */
void entries_add(struct entries *entries, micros time, int64_t place, const uint32_t *rows,
                 size_t count);

bool chunk_is_full(const struct chunk *chunk);

/* Appends it as JSON, and leaves it empty. */
void chunk_write(struct chunk *chunk, struct buf *out);
void chunk_free(struct chunk *chunk);

#endif
