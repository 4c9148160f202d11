/* What a screen seems to ask, by its look alone. */
#ifndef RECORD_PROMPT_QUESTION_H
#define RECORD_PROMPT_QUESTION_H

#include "replay/term/term.h"

#define QUESTION_CLASSES "text|password|yes-no|enter|menu|pager|screen|shell|repl"

enum question_class {
    CLASS_TEXT,
    CLASS_PASSWORD,
    CLASS_YES_NO,
    CLASS_ENTER,
    CLASS_MENU,
    CLASS_PAGER,
    CLASS_SCREEN, /* any other full-screen program */
    CLASS_SHELL,
    CLASS_REPL,
};

enum likelihood {
    LOOKS_BUSY, /* a spinner, or a progress bar */
    LOOKS_SILENT,
    LOOKS_POSSIBLE,
    LOOKS_LIKELY,
    LOOKS_CERTAIN,
    LIKELIHOODS,
};

struct question {
    enum likelihood likelihood;
    enum question_class class;
    int row; /* of its line, which is not always the cursor's */
};

struct tty_state {
    bool is_raw;
    bool hides_input;        /* canonical mode with echo off */
    bool has_printed;        /* since the last input */
    uint64_t chars_at_enter; /* a question that was printed by then has been answered */
};

struct question question_read(const struct term *term, struct tty_state tty);

/* Whether the cursor stands after a question for a password, a token or the like. */
bool screen_asks_for_secret(const struct screen *screen);

/* Whether Enter alone would say yes, as at [Y/n]. */
bool question_defaults_to_yes(const struct screen *screen, struct question question);

const char *question_class_name(enum question_class class);

#endif
