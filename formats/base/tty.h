/* The user's terminal: its size, and raw mode. */
#ifndef FORMATS_BASE_TTY_H
#define FORMATS_BASE_TTY_H

#include "formats/base/units.h"

/* True if fd is a terminal that this process can read without being stopped for it. */
bool tty_is_foreground(int fd);

/* May be called again after a stop, when a shell has reset the terminal. */
bool tty_make_raw(int fd);

/* Ends raw mode. Safe in a signal handler. */
void tty_restore(void);

bool tty_size(int fd, struct size *size);

/* Of a screen of that many of the terminal's cells; zero if it does not tell. */
struct pixels tty_pixels(int fd, struct size size);

#endif
