/* A key with its modifiers: its name, and its bytes in the newer keyboard protocols. */
#ifndef REPLAY_TERM_KEY_H
#define REPLAY_TERM_KEY_H

#include <stdint.h>

#include "formats/base/buf.h"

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

enum key_modifier {
    WITH_SHIFT = 1 << 0,
    WITH_ALT = 1 << 1,
    WITH_CTRL = 1 << 2,
    WITH_SUPER = 1 << 3
};

/* With one of these, a character is not typed. */
enum { NOT_FOR_TEXT = WITH_ALT | WITH_CTRL | WITH_SUPER };

struct key {
    enum key_name name;
    uint32_t code; /* of a character, or the number of a function key */
    unsigned modifiers;
};

/*
 * The name is "enter", "f5", "ctrl-c" or "C-c", "shift-tab", "alt-x", "ArrowUp", "KeyA", or one
 * character.
 */
bool key_parse(struct key *key, const char *name, struct error *err);

/* Adds those of a text such as "ctrl+shift". */
bool key_parse_modifiers(const char *text, unsigned *modifiers);

/* Each returns false, and appends nothing, if the key is to be sent in the traditional way. */
bool key_spell_for_kitty(struct key key, unsigned flags, struct buf *out);
bool key_spell_as_other_key(struct key key, int level, struct buf *out);

/* What Ctrl makes of a character, or -1 if terminals have no such byte. */
int key_control_code(uint32_t code);

#endif
