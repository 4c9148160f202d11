#include "formats/base/tty.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "formats/base/mem.h"

static volatile sig_atomic_t raw_fd = -1;
static struct termios before_raw;

bool tty_is_foreground(int fd)
{
    pid_t group = tcgetpgrp(fd);
    return isatty(fd) && (group < 0 || group == getpgrp());
}

void tty_restore(void)
{
    if (raw_fd >= 0 && tty_is_foreground(raw_fd))
        tcsetattr(raw_fd, TCSANOW, &before_raw);
    raw_fd = -1;
}

bool tty_make_raw(int fd)
{
    if (!tty_is_foreground(fd) || (raw_fd != fd && tcgetattr(fd, &before_raw) != 0))
        return false;
    struct termios raw = before_raw;
    cfmakeraw(&raw);
    raw_fd = fd;
    return tcsetattr(fd, TCSANOW, &raw) == 0;
}

bool tty_size(int fd, struct size *size)
{
    struct winsize window;
    if (ioctl(fd, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0)
        return false;
    *size = (struct size){MIN(window.ws_col, MAX_SCREEN_SIDE), MIN(window.ws_row, MAX_SCREEN_SIDE)};
    return true;
}

struct pixels tty_pixels(int fd, struct size size)
{
    struct winsize window;
    if (ioctl(fd, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0)
        return (struct pixels){0};
    return (struct pixels){MIN(window.ws_xpixel * size.cols / window.ws_col, UINT16_MAX),
                           MIN(window.ws_ypixel * size.rows / window.ws_row, UINT16_MAX)};
}
