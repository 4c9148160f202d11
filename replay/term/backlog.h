/*
 * Holds plain lines back from a terminal, and drops those that would have scrolled out of its
 * history by the time that anyone looks. The terminal then ends up as if it had been given them
 * all.
 */
#ifndef REPLAY_TERM_BACKLOG_H
#define REPLAY_TERM_BACKLOG_H

#include "replay/term/term.h"

struct backlog;

/* Whether the terminal's observers must see some line of this text, or a part of one. */
typedef bool backlog_test(void *user, const struct buf *text);

/* Observers are told nothing of what is held back. Without a test, there must be none. */
struct backlog *backlog_new(backlog_test *is_wanted, void *user);

/* Accepts NULL. */
void backlog_free(struct backlog *backlog);

/* In place of term_set_log_line, if `log_line` is not 0, and term_write. */
void backlog_write(struct backlog *backlog, struct term *term, micros time, long log_line,
                   const char *bytes, size_t length);

bool backlog_is_empty(const struct backlog *backlog);

/* Brings the terminal up to date. Call it before any other use of that. */
void backlog_flush(struct backlog *backlog, struct term *term);

#endif
