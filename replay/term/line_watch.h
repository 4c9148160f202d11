/*
 * Reports to observers every line that the screen ever held: at the end of an event, and just
 * before its text is scrolled away, erased or overwritten.
 *
 * A row's `exposed_to` is the end of the text that observers have not seen, or want to see again.
 * Only a loss to the left of it is reported. So a line that is repainted from left to right is seen
 * before and after, and never as a mix of old and new.
 */
#ifndef REPLAY_TERM_LINE_WATCH_H
#define REPLAY_TERM_LINE_WATCH_H

#include "replay/term/line.h"
#include "replay/term/observer.h"

enum line_end_reason {
    LINE_SHOWN,
    LINE_SCROLLING_AWAY,
    LINE_BEING_DESTROYED,
    LINE_STANDING, /* nothing has happened to it: see watch_review */
};

/* When an observer wants the line reported again, even if it does not change. */
enum line_interest { RECALL_NEVER, RECALL_WHEN_DESTROYED, RECALL_WHEN_GONE };

struct line_event {
    const struct grid *grid;
    enum line_end_reason end_reason;
    int first_row, last_row;         /* as far as it is on the screen */
    int first_changed, last_changed; /* rows; last is less than first if none did */
    enum line_interest interest;     /* the highest that any observer has asked for */

    int y;
    struct line *line;
    bool is_read;
    bool is_scrolled_off; /* that is how it is destroyed, where there is no history to take it */
};

/* The text is read only if someone asks for it. */
struct line *line_event_line(struct line_event *line_event);

/* All observers of lines are then shown it again, not only this one. */
static inline void line_event_recall(struct line_event *line_event, enum line_interest interest)
{
    line_event->interest = MAX(line_event->interest, interest);
}

/* Unless someone observes lines, the functions below do nothing. */
struct line_watch {
    struct observers observers;
    struct line line;
    bool is_scrolling_off;
};

static inline bool watch_is_on(const struct line_watch *watch)
{
    return watch->observers.kinds & TERM_LINE;
}

/* Reports the lines that changed since they were last reported. */
void watch_changes(struct line_watch *watch, struct grid *grid);

/* Reports every line as unchanged, so that observers can start from any screen. */
void watch_review(struct line_watch *watch, struct grid *grid);

/* Makes every line on the screen count as changed. */
void watch_forget(struct grid *grid);

void watch_before_destroying(struct line_watch *watch, struct grid *grid, struct rect area);

/* The rows of the area are about to scroll off the alternate screen, or out of a region. */
void watch_before_scrolling_off(struct line_watch *watch, struct grid *grid, struct rect area);

/* The top row is about to move into history. */
void watch_before_scrolling(struct line_watch *watch, struct grid *grid);

#endif
