/*
 * A terminal as bytes, and back. The copy is exact: screens, history, times, character
 * ids, modes and an unfinished sequence. The bytes suit only the build that made them.
 */
#ifndef REPLAY_TERM_SNAPSHOT_H
#define REPLAY_TERM_SNAPSHOT_H

#include "replay/term/term.h"

/* Appends the terminal's state. Who observes it, and where it tees, is no part of that. */
void term_save(const struct term *term, struct buf *out);

/* Replaces the state and ends any mask. Observers stay, and count every line as seen. */
void term_restore(struct term *term, const char *saved);

struct term *term_copy(const struct term *term);

#endif
