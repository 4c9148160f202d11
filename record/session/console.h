/* The recorder's own stdin and stdout, passed through to and from the command. */
#ifndef RECORD_SESSION_CONSOLE_H
#define RECORD_SESSION_CONSOLE_H

#include "formats/base/units.h"
#include "record/loop/outlet.h"

struct console {
    struct outlet out;
    bool reads_stdin;
    bool stdin_is_terminal, stdout_is_terminal;
    bool raw; /* the keyboard is ours */
};

struct console_plan {
    bool headless;
    bool ignores_piped_stdin;
};

void console_open(struct console *console, struct console_plan plan);

/* Takes the keyboard if this process is in the foreground; again after being continued. */
void console_take_keyboard(struct console *console);

/* For good: with no command left to type into, Ctrl-C must work again. */
void console_release_keyboard(struct console *console);

/* Whether a real terminal sees the command's queries, and answers them. */
bool console_is_interactive(const struct console *console);

bool console_size(const struct console *console, struct size *size);

/* The descriptor to poll for input, or -1. */
int console_input(const struct console *console);

/* Returns the count of bytes read; 0 once, when a pipe or file ends; else -1. */
ssize_t console_read(struct console *console, char *bytes, size_t size);

void console_close(struct console *console);

#endif
