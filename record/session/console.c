#include "record/session/console.h"

#include <errno.h>
#include <unistd.h>

#include "formats/cli/tty.h"

void console_open(struct console *console, struct console_plan plan)
{
    *console = (struct console){0};
    outlet_open(&console->out, -1);
    if (plan.headless)
        return;
    outlet_open_shared(&console->out, STDOUT_FILENO);
    console->stdin_is_terminal = isatty(STDIN_FILENO);
    console->stdout_is_terminal = isatty(STDOUT_FILENO);
    console->reads_stdin = console->stdin_is_terminal || !plan.ignores_piped_stdin;
}

void console_take_keyboard(struct console *console)
{
    console->raw = console->reads_stdin && console->stdin_is_terminal && tty_make_raw(STDIN_FILENO);
}

void console_release_keyboard(struct console *console)
{
    tty_restore();
    console->reads_stdin = console->raw = false;
}

bool console_is_interactive(const struct console *console)
{
    return console->raw && console->stdout_is_terminal;
}

bool console_size(const struct console *console, struct size *size)
{
    return (console->stdout_is_terminal && tty_size(STDOUT_FILENO, size)) ||
           (console->stdin_is_terminal && tty_size(STDIN_FILENO, size));
}

int console_input(const struct console *console)
{
    /* Reading a terminal from the background would stop the recorder. */
    return console->reads_stdin && (console->raw || !console->stdin_is_terminal) ? STDIN_FILENO
                                                                                 : -1;
}

ssize_t console_read(struct console *console, char *bytes, size_t size)
{
    ssize_t count = read(STDIN_FILENO, bytes, size);
    if (count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR)))
        return count;
    console_release_keyboard(console);
    return 0;
}

void console_close(struct console *console)
{
    console_release_keyboard(console);
    outlet_close(&console->out);
}
