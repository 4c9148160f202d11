/*
 * The events of a terminal, and its list of observers. An event's data is borrowed for the call.
 * Observers read the terminal, but never change it.
 */
#ifndef REPLAY_TERM_OBSERVER_H
#define REPLAY_TERM_OBSERVER_H

#include "replay/term/grid.h"
#include "replay/term/mark.h"

enum term_event_kind {
    TERM_LINE = 1 << 0,       /* `line`: it has changed, or is about to be lost; see line_watch.h */
    TERM_ROW_LEAVES = 1 << 1, /* `departure`: it scrolls off the main screen, or is cleared */
    TERM_TITLE = 1 << 2,      /* `title`: as the program gave it, neither cut nor masked */
    TERM_STRING = 1 << 3,     /* `string`: a piece of a control string */
    TERM_MARK = 1 << 4,       /* `mark` */
    TERM_ALTERNATE_ROW_LEAVES = 1 << 5, /* `departure`: the same for the alternate screen */
    TERM_LINK = 1 << 6,                 /* `title`: the target of a link, not masked */

    /* These carry nothing, and come just before they take effect. */
    TERM_UPDATE_BEGINS = 1 << 7,
    TERM_CLEARING = 1 << 8,
    TERM_LEAVING_ALTERNATE = 1 << 9,
};

/* A resize can bring a row back from history; the cells that left before are not given again. */
struct departure {
    const struct row *row;
    int from, to;
    bool goes_on;            /* in the next row that leaves */
    const struct grid *grid; /* where it still is; NULL in the middle of a resize */
    int y;
};

/* An OSC, DCS, APC or their kin, of any length, without its introducer and terminator. */
struct string_piece {
    char introducer;  /* ']' for OSC, 'P' for DCS, '_' for APC, ... */
    const char *text; /* has a NUL after it */
    size_t length;
    bool first, last;
    bool cancelled; /* with `last`: the string is void */
};

struct term_event {
    enum term_event_kind kind;
    micros time; /* of the last write */
    union {
        struct line_event *line;
        struct departure departure;
        const char *title;
        struct string_piece string;
        const struct mark *mark;
    };
};

struct observer {
    unsigned kinds; /* of events; not to be changed while it is in a list */
    void (*notify)(void *user, const struct term_event *event);
    void *user;
    struct observer *next;
};

/* Zeroed is empty. Observers are told in the order in which they came. */
struct observers {
    struct observer *first;
    unsigned kinds; /* that anyone wants */
};

void observers_add(struct observers *observers, struct observer *observer);

/* Does nothing if it is not in the list. */
void observers_remove(struct observers *observers, struct observer *observer);

void observers_tell(const struct observers *observers, const struct term_event *event);

#endif
