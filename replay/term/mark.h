/* Where a shell's commands and a log's sections begin and end, as the output marks them. */
#ifndef REPLAY_TERM_MARK_H
#define REPLAY_TERM_MARK_H

#include "formats/base/units.h"

/* A point between two characters of the output. */
struct boundary {
    micros time;
    uint64_t step;       /* see term_steps */
    uint64_t char_count; /* characters printed before it */
};

enum mark_kind {
    MARK_PROMPT,       /* also when it is only drawn again */
    MARK_CONTINUATION, /* the shell wants more of the line */
    MARK_COMMAND,      /* it has been entered */
    MARK_COMMAND_TEXT, /* a better text for the one that runs */
    MARK_COMMAND_END,  /* also at a prompt that follows no command */
    MARK_SECTION,
    MARK_SECTION_END,

    /* See SECTION_OSC. */
    MARK_SPARE,
    MARK_FAIL,
    MARK_CLOSE,
};

/* Its texts are valid UTF-8, and not masked. Each is "" if it is not known. */
struct mark {
    enum mark_kind kind;
    struct boundary at;
    struct boundary line; /* where a command's prompt, or a section's heading, began */
    int status;           /* -1 if it is not known */
    bool is_group;        /* a section that does not nest: the next one ends it */
    bool is_refused;      /* the shell could not read the command */
    const char *text, *folder;
};

enum shell_phase {
    SHELL_UNMARKED,
    SHELL_BETWEEN, /* a command has ended, and the prompt is still to come */
    SHELL_PROMPTING,
    SHELL_READING,
    SHELL_RUNNING,
};

#endif
