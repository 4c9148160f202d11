/* Tells the echo of input from the program's own output. */
#ifndef RECORD_SESSION_ECHO_H
#define RECORD_SESSION_ECHO_H

#include "replay/term/term.h"

enum echoer { ECHO_NONE, ECHO_BY_KERNEL, ECHO_BY_PROGRAM };

enum { MAX_ECHO_ROWS = 32 };

struct echo_row {
    uint64_t id;
    size_t from; /* where its share of the text starts */
};

/* Zeroed expects none. */
struct echo {
    struct buf text; /* all that was typed up to the last Enter, or since; lines end in \n */
    size_t shown_to;
    enum echoer echoer;
    bool is_submitted;
    bool has_run;        /* a shell has marked the start of a command since */
    uint64_t cursor_row; /* its id when the text began */
    bool owns_row;       /* that row is a shell's command line, suggestions and all */
    struct echo_row rows[MAX_ECHO_ROWS];
    size_t row_count;
};

/* Text that is about to be sent, which may be "". */
void echo_expect(struct echo *echo, const struct term *term, const char *text, enum echoer echoer);

/* How many bytes at the start of the line are the echo, with the prompt before it. */
size_t echo_measure(struct echo *echo, const struct term *term, struct line *line,
                    uint32_t chars_before);

void echo_free(struct echo *echo);

#endif
