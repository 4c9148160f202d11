/* A terminal's state as output for another terminal: for clips that start midway, and viewers. */
#ifndef REPLAY_TERM_DUMP_H
#define REPLAY_TERM_DUMP_H

#include "replay/term/term.h"

/* Appends what brings a terminal of this size, in any state, to this one's screen and modes. */
void term_write_state(const struct term *term, struct audience audience, struct buf *out);

/*
 * The same for a recording, which must hold only what was shown, and each line once. The main
 * screen is left out while it is hidden, so call this again when it is back. `before` is what the
 * recording shows now, or NULL for a cleared screen. Its lines that are gone scroll away, and the
 * rest are painted over in place.
 */
void term_write_shown(const struct term *term, const struct term *before, struct buf *out);

/*
 * These append what gives `other` this terminal's colours, cursor shape and modes, but for those
 * that change how text is printed; and its pen, link and those modes.
 */
void term_write_settings(const struct term *term, const struct term *other, struct buf *out);
void term_write_pen(const struct term *term, const struct term *other, struct buf *out);

bool term_has_scroll_region(const struct term *term);

/* Appends the start of a sequence or character that the last write left unfinished. */
void term_write_unfinished(const struct term *term, struct buf *out);

/* Send this to a user's terminal before its first state, so that the title can be put back. */
#define TERM_BORROW "\033[22;0t"

/* Appends what undoes this terminal's modes and colours, leaving the main screen's text. */
void term_write_release(const struct term *term, struct audience audience, struct buf *out);

#endif
