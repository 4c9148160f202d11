/* The styles of a screen as CSS, each made once. They hold no recorded text but a link's target. */
#ifndef SNAP_HTML_STYLE_TABLE_H
#define SNAP_HTML_STYLE_TABLE_H

#include "snap/scene/ink.h"

/* What an element of a row is. screen.css has a class for each but the first. */
enum run_kind {
    RUN_TEXT,  /* ASCII, which any monospaced font keeps on the grid */
    RUN_BOX,   /* other text, held to its cells */
    RUN_SHAPE, /* drawn as in our pictures, over text that can still be copied */
    RUN_IMAGE,
};

struct run_style {
    enum run_kind kind;
    char *declarations; /* no value holds a semicolon */
    const char *link;   /* or NULL */
};

struct page_image {
    uint64_t key; /* the property --iKEY, in hex, is to hold it */
    struct buf base64;
};

/* Zeroed, with the look set, is ready. Style 0 is plain text, and is not in the list. */
struct style_table {
    struct look *look;
    struct map numbers;
    struct run_style *styles;
    size_t count, capacity;
    struct page_image *images;
    size_t image_count, image_capacity;
    struct map has_image;
    size_t bytes;
};

struct run_plan {
    struct style style;
    uint32_t kind, cells;
    uint32_t shape; /* its code point */
    uint32_t link;  /* as links_number gives it */
    int32_t level;  /* above 0 in text that is read from the right; odd if it is itself */
    int32_t shift;  /* how many columns that moves it */
};

/* These return a style's number. The second gives 0 if the image cannot be shown. */
uint32_t style_table_text(struct style_table *table, const struct screen *screen,
                          struct run_plan plan);
uint32_t style_table_image(struct style_table *table, const struct screen *screen,
                           struct image_slice slice, int left, int right);

/* The declarations for a whole screen. */
void style_table_write_ground(const struct style_table *table, const struct screen *screen,
                              struct buf *out);

const char *run_kind_class(enum run_kind kind);

/* It is then ready again. */
void style_table_empty(struct style_table *table);

#endif
