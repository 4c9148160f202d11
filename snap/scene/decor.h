/* What is drawn outside the grid: rounded rectangles, and short texts on top of them. */
#ifndef SNAP_SCENE_DECOR_H
#define SNAP_SCENE_DECOR_H

#include "snap/scene/ink.h"

struct panel {
    struct rect area;
    int top_radius, bottom_radius;
    struct ink ink;
};

struct letter {
    uint32_t text; /* as glyphs_number_text gives it */
    int cells;
};

/* A text cut into clusters, exactly as a terminal would. Zeroed is empty. */
struct phrase {
    struct letter *letters;
    size_t count;
};

struct placed_glyph {
    const struct glyph *glyph;
    int x;
};

struct text_item {
    struct rect area;
    struct ink ink;
    struct buf text;
    struct placed_glyph *glyphs;
    size_t count;
};

/* Zeroed is empty. */
struct decor {
    uint64_t revision, source_hash;
    struct panel *panels;
    size_t panel_count, panel_capacity;
    struct text_item *text_items;
    size_t text_item_count, text_item_capacity;
};

/* Control characters are spelled out. The caller frees the letters. */
struct phrase phrase_set(struct look *look, const char *text);
int phrase_cells(struct phrase phrase);

/* If the source has changed, empties it, gives it a new revision and returns true. */
bool decor_renew(struct decor *decor, uint64_t source_hash);

void decor_add_panel(struct decor *decor, struct panel panel);

struct text_style {
    struct ink ink;
    enum face face;
    int max_cells; /* a longer phrase ends in an ellipsis */
};

void decor_add_text(struct decor *decor, struct look *look, struct phrase phrase, struct point at,
                    struct text_style pen);
void decor_free(struct decor *decor);

#endif
