/* The band below a clip's grid: a caption, the keys that were just pressed, a progress bar. */
#ifndef SNAP_SCENE_FOOTER_H
#define SNAP_SCENE_FOOTER_H

#include "snap/scene/chrome.h"

enum { MAX_CAPTION_LINES = 4, MAX_KEYCAPS = 6 };

struct keycap {
    const char *label;
    int presses;
};

/* Zeroed shows nothing. */
struct footer_text {
    const char *caption;
    struct keycap keys[MAX_KEYCAPS]; /* the latest is last */
    int key_count;
    double progress; /* from 0 to 1 */
};

/* How many lines the caption takes below that many columns, up to MAX_CAPTION_LINES. */
int footer_count_lines(struct look *look, const char *caption, int cols);

/* Changes the decor's revision only if it changes. */
void footer_update(struct decor *footer, struct look *look, const struct layout *layout, int cols,
                   struct inks plain, const struct footer_text *text);

#endif
