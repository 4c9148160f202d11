/* A command line as the screen showed it when it was entered, as output that draws it again. */
#ifndef EXPORT_EDIT_ENTERED_LINE_H
#define EXPORT_EDIT_ENTERED_LINE_H

#include "replay/term/term.h"

/* Each part leaves the default pen. Zeroed is empty. */
struct entered_line {
    struct buf prompt;
    struct buf right_prompt; /* puts the cursor back */
    struct buf keys;         /* each with a NUL after it */
    size_t key_count;
    struct buf rest; /* what Enter did, up to where the cursor is */
};

/* Where its prompt began. */
struct prompt_start {
    uint64_t row; /* the id */
    uint64_t char_count;
};

/*
 * Looks for the text in one screen, and takes the cells from another, which is the same but masked.
 * False if the screen does not show that text.
 */
bool entered_line_read(struct entered_line *line, const struct screen *screen,
                       const struct screen *masked, struct prompt_start start, const char *text);

void entered_line_free(struct entered_line *line);

#endif
