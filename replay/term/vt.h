/*
 * libvterm's state layer, which moves the cursor, keeps margins and tab stops,
 * decides what scrolls and what is erased, and encodes keys and the mouse.
 *
 * It is given only whole, bounded sequences, and never text, SGR, strings or a
 * resize: most of its crashes and wrong widths lie there, and so do all the
 * differences between its versions 0.1 and 0.3.
 */
#ifndef REPLAY_TERM_VT_H
#define REPLAY_TERM_VT_H

#include <vterm_keycodes.h>

#include "replay/term/grid.h"

struct vt;

/* Areas are within the screen. */
struct vt_handlers {
    void (*scroll)(void *user, struct rect area, int up, int left);
    void (*erase)(void *user, struct rect area);
    void (*reply)(void *user, const char *bytes, size_t length);
};

struct vt *vt_new(struct size size, const struct vt_handlers *handlers, void *user);
void vt_free(struct vt *vt);

/* Runs controls with the cursor at *cursor, and updates it. NULL if its place does not matter. */
void vt_run(struct vt *vt, struct point *cursor, const char *controls, size_t length);
void vt_runf(struct vt *vt, struct point *cursor, const char *format, ...) PRINTF_LIKE(3, 4);

/* Where the last controls left the cursor. */
struct point vt_cursor(const struct vt *vt);

/* Appends the sequences that set the current tab stops, unless they are the default ones. */
void vt_write_tab_stops(struct vt *vt, int new_cols, struct buf *out);

void vt_reset_tab_stops(struct vt *vt);

/* These send their bytes to the reply handler, as the current modes encode them. */
void vt_press_key(struct vt *vt, VTermKey key, VTermModifier modifiers);
void vt_move_mouse(struct vt *vt, struct point to);
void vt_press_mouse(struct vt *vt, int button, bool pressed);
void vt_bracket_paste(struct vt *vt, bool start);

#endif
