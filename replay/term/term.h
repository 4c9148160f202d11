/*
 * The terminal emulator: bytes in, a screen out, and no I/O of its own.
 * Any input is safe, and how it is split between writes makes no difference.
 */
#ifndef REPLAY_TERM_TERM_H
#define REPLAY_TERM_TERM_H

#include "replay/term/reflow.h"
#include "replay/term/screen.h"
#include "replay/term/watch.h"
#include "replay/term/write_set.h"

struct term;
struct vt;

/* Each is told just before it takes effect. */
enum term_notice { NOTICE_UPDATE_BEGINS, NOTICE_CLEARING, NOTICE_LEAVING_ALTERNATE };

/* Every member is optional, and may be changed between writes. */
struct term_hooks {
    void *user;
    row_visitor *on_row_leaves; /* the main screen, by scrolling or clearing */
    void (*on_notice)(void *user, enum term_notice notice);

    /* Receives what a terminal would send to the program: answers, keys, the mouse. */
    struct buf *replies;

    /*
     * Receives a cleaned copy of the output, which draws the same screens: masks
     * applied, concealed text blank, and no queries, clipboard writes, links or images.
     */
    struct buf *echo;
    bool echo_omits_input_modes; /* for a viewer, whose keys and mouse must stay as they are */

    const struct write_set *masked;                    /* these characters are printed as '*' */
    void (*mask_text)(void *masker, struct buf *text); /* for titles */
    void *masker;

    bool newline_returns; /* for logs that no terminal driver has seen */
};

struct term *term_new(struct size size);
void term_free(struct term *term);

struct term_hooks *term_hooks(struct term *term);

/* A new watcher sees the lines now on screen as new. NULL ends watching. */
void term_watch(struct term *term, line_watcher *watcher, void *user);

/* One event's output, which is stamped on the rows that it writes. */
void term_write(struct term *term, micros time, const char *bytes, size_t length);
void term_resize(struct term *term, struct size size);

/* Shows the watcher what changed. Every write ends with this. */
void term_report_changes(struct term *term);

/* Tells the watcher and on_row_leaves that everything still there is going. */
void term_finish(struct term *term);

const struct screen *term_screen(const struct term *term);
struct size term_size(const struct term *term);

/* Bytes written so far; inside a hook, those before the token that is acting. */
uint64_t term_bytes(const struct term *term);

/* Characters printed so far. */
uint64_t term_writes(const struct term *term);

/* Whether the program is in the middle of a synchronized update (mode 2026). */
bool term_is_updating(const struct term *term);
bool term_wants_mouse(const struct term *term);

/* For encoding input: see vt.h. Borrowed until the next write or resize. */
struct vt *term_vt(struct term *term);

/* Appends what brings a terminal of this size, in any state, to this one's screen and modes. */
void term_write_state(struct term *term, struct buf *out);

/* Appends the start of a sequence or character that the last write left unfinished. */
void term_write_unfinished(const struct term *term, struct buf *out);

/* Send this to a user's terminal before its first state, so that the title can be put back. */
#define TERM_BORROW "\033[22;0t"

/* Appends what undoes this terminal's modes and colours, leaving the main screen's text. */
void term_write_release(const struct term *term, struct buf *out);

#endif
