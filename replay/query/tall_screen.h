/* A transcript as one screen, as tall as it has to be, for a picture. */
#ifndef REPLAY_QUERY_TALL_SCREEN_H
#define REPLAY_QUERY_TALL_SCREEN_H

#include "replay/excerpt.h"

/* Zeroed can be freed. It must not be moved once it is filled. */
struct tall_screen {
    struct screen screen;
    struct grid grid;
    struct stamps stamps;
    size_t capacity;
    size_t limit;
    bool is_full;
    bool has_own_width; /* that of its longest line, as text has no screen */
    struct image_store image_store;
};

/*
 * Of the excerpt's command with its own line, or else of its range. Reading ends with the last row
 * that is wanted.
 */
bool tall_screen_read(struct tall_screen *tall, struct excerpt *excerpt, size_t max_rows,
                      struct error *err);

void tall_screen_free(struct tall_screen *tall);

#endif
