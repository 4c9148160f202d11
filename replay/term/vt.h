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

#include "replay/term/grid.h"
#include "replay/term/key.h"

struct vt;

/* Areas are within the screen. */
struct vt_handlers {
    void (*scroll)(void *user, struct rect area, int up, int left);
    void (*erase)(void *user, struct rect area);
};

struct vt *vt_new(struct size size, const struct vt_handlers *handlers, void *user);
void vt_free(struct vt *vt);

/* Runs controls with the cursor at *cursor, and updates it. NULL if its place does not matter. */
void vt_run(struct vt *vt, struct point *cursor, const char *controls, size_t length);
void vt_runf(struct vt *vt, struct point *cursor, const char *format, ...) PRINTF_LIKE(3, 4);

/* Where the last controls left the cursor. */
struct point vt_cursor(const struct vt *vt);

/* These append their bytes as the current modes encode them, unless out is NULL. */
void vt_press_key(struct vt *vt, struct key key, struct buf *out);
void vt_move_mouse(struct vt *vt, struct point to, unsigned modifiers, struct buf *out);
void vt_press_mouse(struct vt *vt, int button, bool pressed, unsigned modifiers, struct buf *out);
void vt_bracket_paste(struct vt *vt, bool start, struct buf *out);

/* Runs a query with the cursor at *cursor, and appends the answer. */
void vt_ask(struct vt *vt, struct point *cursor, const struct buf *query, struct buf *out);

#endif
