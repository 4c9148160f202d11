/* Makes lines of the rows that leave a terminal: all of them, or those that a command printed. */
#ifndef REPLAY_ANALYSIS_TRANSCRIBER_H
#define REPLAY_ANALYSIS_TRANSCRIBER_H

#include "replay/term/term.h"

/* A line comes a row at a time, as it may have no end. */
struct transcript_row {
    const struct row *row; /* NULL in a piece that only ends the last line */
    int from, to;
    bool begins, ends;
    size_t blank_lines;                    /* before a line that begins; none trail */
    const struct image_store *image_store; /* if the row's images are wanted */
};

typedef void transcript_reader(void *user, const struct transcript_row *piece);

/* Zero it, then set the first group. */
struct transcriber {
    transcript_reader *read;
    void *user;
    micros from;
    long first_log_line;
    bool with_alternate;
    bool skips_status_line; /* of a multiplexer */
    bool with_images;       /* for a picture, in which images and coloured blanks count as text */
    bool is_narrowed;       /* to the characters printed between these two counts */
    uint64_t chars_from, chars_to; /* the second may be lowered later */
    bool keeps_leading_blanks;     /* from the cursor's row on */

    struct term *term;
    struct observer observer;
    uint64_t first_row;
    bool line_is_open, has_begun;
    size_t blank_lines;
};

void transcriber_begin(struct transcriber *transcriber, struct term *term);

/* Gives the lines that are still on the screen, and leaves the terminal as it is. */
void transcriber_end(struct transcriber *transcriber);

#endif
