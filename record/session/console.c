#include "record/session/console.h"
#include "formats/cast.h"

#include <errno.h>
#include <termios.h>
#include <unistd.h>

#include "formats/os/os.h"

void console_open(struct console *console, struct console_plan plan)
{
    *console = (struct console){0};
    write_queue_open(&console->out, -1);
    if (plan.headless)
        return;
    write_queue_open_shared(&console->out, STDOUT_FILENO);
    console->stdin_is_terminal = isatty(STDIN_FILENO);
    console->stdout_is_terminal = isatty(STDOUT_FILENO);
    console->reads_stdin = console->stdin_is_terminal || !plan.ignores_piped_stdin;
}

/* An end-of-file that was typed ahead would turn into a NUL in raw mode. */
static void read_lines_typed_ahead(struct console *console)
{
    enum { MAX_LINES = 4096 };
    struct termios modes;
    if (!tty_is_foreground(STDIN_FILENO) || tcgetattr(STDIN_FILENO, &modes) != 0 ||
        !(modes.c_lflag & ICANON))
        return;
    struct pollfd typed = {STDIN_FILENO, POLLIN, 0};
    for (int i = 0; i < MAX_LINES && os_poll(&typed, 1, 0) > 0 && typed.revents == POLLIN; i++) {
        ssize_t length = buf_read(&console->keys, STDIN_FILENO);
        if (length < 0)
            return;
        if (length == 0)
            buf_add_char(&console->keys, (char)modes.c_cc[VEOF]);
    }
}

void console_take_keyboard(struct console *console)
{
    bool has_keyboard = console->reads_stdin && console->stdin_is_terminal;
    if (has_keyboard)
        read_lines_typed_ahead(console);
    console->raw = has_keyboard && tty_make_raw(STDIN_FILENO);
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

struct pixels console_pixels(const struct console *console, struct size size)
{
    if (!console->stdout_is_terminal && !console->stdin_is_terminal)
        return (struct pixels){size.cols * DEFAULT_CELL.width, size.rows * DEFAULT_CELL.height};
    return tty_pixels(console->stdout_is_terminal ? STDOUT_FILENO : STDIN_FILENO, size);
}

int console_input(const struct console *console)
{
    /* Reading a terminal from the background would stop the recorder. */
    return console->reads_stdin && (console->raw || !console->stdin_is_terminal) ? STDIN_FILENO
                                                                                 : -1;
}

bool console_read(struct console *console)
{
    char bytes[READ_SIZE];
    /* Stdin blocks, and what the loop saw on it may have gone while the recorder was suspended. */
    if (os_poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) <= 0)
        return true;
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0 && console->probe.is_listening)
        theme_probe_filter(&console->probe, bytes, count, &console->keys);
    else if (count > 0)
        buf_add(&console->keys, bytes, count);
    if (count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR)))
        return true;
    console_release_keyboard(console);
    return false;
}

void console_await_answers(struct console *console)
{
    struct pollfd keyboard = {STDIN_FILENO, POLLIN, 0};
    while (console->raw) {
        micros left = theme_probe_deadline(&console->probe) - monotonic_now();
        if (left <= 0)
            return;
        if (os_poll(&keyboard, 1, (int)(left / MILLISECOND) + 1) > 0)
            console_read(console);
    }
}

micros console_release_held_keys(struct console *console)
{
    if (console->probe.is_listening)
        theme_probe_filter(&console->probe, NULL, 0, &console->keys);
    return theme_probe_due(&console->probe);
}

bool console_take_theme(struct console *console, struct theme *theme)
{
    bool is_new = console->probe.known != console->colors_taken;
    console->colors_taken = console->probe.known;
    return is_new && theme_probe_result(&console->probe, theme);
}

void console_close(struct console *console)
{
    console_release_keyboard(console);
    write_queue_close(&console->out);
    buf_free(&console->keys);
    buf_free(&console->probe.held);
}
