/* A key with its modifiers. */
#ifndef REPLAY_TERM_KEY_H
#define REPLAY_TERM_KEY_H

#include <stdint.h>

enum key_name {
    KEY_CHARACTER,
    KEY_ENTER,
    KEY_TAB,
    KEY_BACKSPACE,
    KEY_ESCAPE,
    KEY_UP, /* from here on, a key sends a sequence and not one byte */
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_INSERT,
    KEY_DELETE,
    KEY_HOME,
    KEY_END,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_FUNCTION,
};

enum key_modifier { WITH_SHIFT = 1 << 0, WITH_ALT = 1 << 1, WITH_CTRL = 1 << 2 };

struct key {
    enum key_name name;
    uint32_t code; /* of a character, or the number of a function key */
    unsigned modifiers;
};

#endif
