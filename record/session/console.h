/* The recorder's own stdin and stdout, passed through to and from the command. */
#ifndef RECORD_SESSION_CONSOLE_H
#define RECORD_SESSION_CONSOLE_H

#include "formats/base/tty.h"
#include "formats/base/write_queue.h"
#include "record/session/theme_probe.h"

struct console {
    struct write_queue out;
    struct buf keys; /* read, and for the caller to take out */
    bool reads_stdin;
    bool stdin_is_terminal, stdout_is_terminal;
    bool raw; /* the keyboard is ours */
    struct theme_probe probe;
    uint32_t colors_taken;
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

/* Of a screen of that many of the terminal's cells; zero if unknown. */
struct pixels console_pixels(const struct console *console, struct size size);

/* The descriptor to poll for input, or -1. */
int console_input(const struct console *console);

/* Adds to the keys. False once, when the input ends. */
bool console_read(struct console *console);

/* Blocks briefly for answers that are still due, which would land in the user's shell. */
void console_await_answers(struct console *console);

/* Adds keys that looked like the start of an answer, and were not. Returns when to call again. */
micros console_release_held_keys(struct console *console);

/* True if more of the terminal's theme has become known. */
bool console_take_theme(struct console *console, struct theme *theme);

void console_close(struct console *console);

#endif
