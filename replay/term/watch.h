/*
 * Shows a watcher every line that the screen ever held: at the end of an event,
 * and just before its text is scrolled away, erased or overwritten.
 *
 * A row's `exposed_to` is the end of the text that the watcher has not seen, or
 * wants to see again. Only a loss left of it is reported. So a line repainted
 * from left to right is seen before and after, never as a mix of old and new.
 */
#ifndef REPLAY_TERM_WATCH_H
#define REPLAY_TERM_WATCH_H

#include "replay/term/line.h"

enum line_fate { LINE_SHOWN, LINE_SCROLLING_AWAY, LINE_BEING_DESTROYED };

/* When the watcher wants to see the line again, even if it does not change. */
enum line_interest { RECALL_NEVER, RECALL_WHEN_DESTROYED, RECALL_WHEN_GONE };

typedef enum line_interest line_watcher(void *user, struct line *line, enum line_fate fate);

/* With no watcher, the functions below do nothing. */
struct watch {
    line_watcher *watcher;
    void *user;
    struct line line;
};

/* Reports the lines that changed since they were last reported. */
void watch_changes(struct watch *watch, struct grid *grid);

/* Makes every line on the screen count as changed. */
void watch_forget(struct grid *grid);

void watch_before_destroying(struct watch *watch, struct grid *grid, struct rect area);

/* The top row is about to move into history. */
void watch_before_scrolling(struct watch *watch, struct grid *grid);

#endif
