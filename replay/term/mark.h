/* Where a shell's commands and a log's sections begin and end, as the output marks them. */
#ifndef REPLAY_TERM_MARK_H
#define REPLAY_TERM_MARK_H

#include <stddef.h>

#include "formats/base/units.h"
#include "formats/outcome.h"

/* A point between two characters of the output. */
struct boundary {
    micros time;
    uint64_t step;       /* see term_steps */
    uint64_t char_count; /* characters printed before it */
    long log_line;       /* 0 unless it is in a log */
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
    MARK_BRANCH,
    MARK_SPARE,
    MARK_RESULT,
    MARK_CLOSE,

    /* Guesses, where nothing is marked. The prompt may be that of any program. */
    MARK_INFERRED_PROMPT,
    MARK_INFERRED_LINE, /* it has been entered, and may be empty */
    MARK_INFERRED_UNDO, /* the last line was not entered after all */
};

/*
 * In the marks of a shell that was set up inside another, with its number after it. Such marks do
 * not end the command that the shell runs in.
 */
#define NESTED_SHELL_OPTION ";aid=ttyreel-"

/* How a prompt without marks gave itself away. */
enum line_editor {
    EDITOR_UNKNOWN, /* the output paused after it */
    EDITOR_PASTE,   /* bracketed paste was switched on */
    EDITOR_ZSH,     /* the same, in the order that only zsh has */
};

/* The characters that end prompts. */
static inline bool is_prompt_sign(uint32_t code)
{
    enum { POWERLINE_FIRST = 0xe0b0, POWERLINE_LAST = 0xe0c8 };
    static const uint32_t signs[] = {'$',  '#',  '%',  '>',  u'❯', u'❱', u'➜',
                                     u'➤', u'→', u'▶', u'»', u'›', u'⟩', u'λ'};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (code == signs[i])
            return true;
    return code >= POWERLINE_FIRST && code <= POWERLINE_LAST;
}

/* Its texts are valid UTF-8, and not masked. Each is "" if it is not known. */
struct mark {
    enum mark_kind kind;
    struct boundary at;
    struct boundary line; /* where a command's prompt, or a section's heading, began */
    int status;           /* -1 if it is not known */
    bool is_group;        /* a section that does not nest: the next one ends it */
    bool is_refused;      /* the shell could not read the command */
    const char *text, *folder;
    enum outcome outcome;
    int shell; /* see NESTED_SHELL_OPTION; 0 for any other */

    /* Of an inferred mark. */
    const char *prompt; /* as much of it as stands before the input, on that line */
    enum line_editor editor;
    bool on_alternate;
};

enum shell_phase {
    SHELL_UNMARKED,
    SHELL_BETWEEN, /* a command has ended, and the prompt is still to come */
    SHELL_PROMPTING,
    SHELL_READING,
    SHELL_RUNNING,
};

#endif
