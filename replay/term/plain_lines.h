/*
 * Follows output that only adds lines at the bottom of the screen, without putting it into cells:
 * text, styles, tabs and line ends. It keeps the text, and counts what the terminal would count.
 */
#ifndef REPLAY_TERM_PLAIN_LINES_H
#define REPLAY_TERM_PLAIN_LINES_H

#include "replay/term/term.h"
#include "replay/term/tokenizer.h"

/* What a terminal needs to go on from here, if this is the start of a line. */
struct plain_state {
    struct style pen;
    uint64_t bytes, char_count;
    uint64_t last_row_id; /* which also counts the rows that have scrolled */
};

struct plain_lines {
    const struct term *term; /* as it was at the start */
    struct plain_state now;
    struct plain_state last_line; /* where the unfinished line began */
    int x;                        /* the screen's width if a wrap is pending */
    bool has_returned;

    /* Of the lines that the last write touched, with a space for each line end. */
    struct buf text;
    size_t line_start;
    struct buf prompt; /* a line that starts so may be a command */
    struct tokenizer tokenizer;
};

/*
 * `lines` is zeroed or used. False if the terminal is not in a state that plain lines go on from.
 */
bool plain_lines_begin(struct plain_lines *lines, const struct term *term);

/*
 * False if the terminal would do more with it; then begin anew. `after_pause` if time has passed.
 */
bool plain_lines_write(struct plain_lines *lines, const char *bytes, size_t length,
                       bool after_pause);

void plain_lines_free(struct plain_lines *lines);

#endif
