/*
 * The lines that the program has printed since the last input, kept for a wait that comes later,
 * when they may have scrolled away or been overwritten.
 */
#ifndef RECORD_SESSION_SINCE_INPUT_H
#define RECORD_SESSION_SINCE_INPUT_H

#include "record/session/echo.h"

/* Zeroed has seen no input. */
struct since_input {
    struct term *term; /* once it keeps lines */
    bool has_input;
    struct observer observer;
    uint32_t chars_before;
    struct echo echo;
    struct buf lines;
    uint64_t dropped; /* the bytes that `lines` had for earlier inputs */
};

struct printed_line {
    const char *text; /* has a space and a NUL after it */
    size_t length;
    const char *is_fresh; /* for each byte: printed since the input, and not its echo */
    bool ends_in_space;   /* that space was printed */
};

/* Then no more lines are kept, so that a flood of output is not slowed. */
static inline bool since_input_is_full(const struct since_input *since)
{
    enum { MAX_BYTES = 2500000 };
    return since->lines.length > MAX_BYTES;
}

/* Keeps the lines before the first input too. */
void since_input_open(struct since_input *since, struct term *term);

/* Call before the input is sent. */
void since_input_restart(struct since_input *since, struct term *term, const char *text,
                         enum echoer echoer);

/* Gives the line at *place, which starts at 0, and moves on. It is borrowed until more output. */
bool since_input_next(const struct since_input *since, uint64_t *place, struct printed_line *line);

void since_input_free(struct since_input *since);

#endif
