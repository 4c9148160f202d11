/* How a program has asked for modified keys to be spelled. Zeroed is the traditional way. */
#ifndef REPLAY_TERM_KEYBOARD_H
#define REPLAY_TERM_KEYBOARD_H

#include <stdint.h>

enum kitty_flag {
    KITTY_DISAMBIGUATES = 1 << 0,
    KITTY_RELEASES = 1 << 1,
    KITTY_SHIFTED_KEYS = 1 << 2,
    KITTY_ALL_KEYS = 1 << 3,
    KITTY_TEXT = 1 << 4,
    KITTY_FLAGS = (1 << 5) - 1,
};

enum { KITTY_STACK = 16 };

struct keyboard {
    uint8_t kitty[2][KITTY_STACK]; /* for each screen, the flags in force first */
    uint8_t modify_other_keys;     /* xterm's level, from 0 to 2 */
};

#endif
