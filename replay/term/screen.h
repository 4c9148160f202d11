/* What a terminal shows at one moment: all that views and pictures need. */
#ifndef REPLAY_TERM_SCREEN_H
#define REPLAY_TERM_SCREEN_H

#include "replay/image/image_store.h"

enum cursor_shape { CURSOR_BLOCK, CURSOR_UNDERLINE, CURSOR_BAR };

/* After the 256 indexed colours. */
enum { SLOT_FOREGROUND = 256, SLOT_BACKGROUND, SLOT_CURSOR, COLOR_SLOTS };

enum { MAX_TITLE = 1024 };

/* Valid UTF-8 without controls. */
struct title {
    char text[MAX_TITLE + 1];
};

struct screen {
    struct grid *grid;
    const struct image_store *image_store; /* has what the slices of the rows refer to */
    struct point cursor;
    bool cursor_visible;
    enum cursor_shape cursor_shape;
    bool alternate;
    bool reverse_video;
    struct title title;
    color colors[COLOR_SLOTS]; /* as the program redefined them, else COLOR_DEFAULT */
};

/* Of the text and its styles, without the cursor. */
uint64_t grid_hash(const struct grid *grid);

/* Of all that a person would see change. */
uint64_t screen_hash(const struct screen *screen);

#endif
