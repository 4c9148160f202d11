/* A screen as HTML that needs no script, and whose text can be copied. */
#ifndef SNAP_HTML_FRAGMENT_H
#define SNAP_HTML_FRAGMENT_H

#include "snap/scene/look.h"

/* The rules that every screen needs. */
extern const char screen_css[];

/*
 * Appends its own rules to `css`. Their classes are named after them, so screens can share a page.
 */
void fragment_write(struct look *look, const struct screen *screen, struct rect view,
                    struct buf *css, struct buf *html);

#endif
