/* Keys by name: "enter", "f5", "ctrl-c" or "C-c", "shift-tab", "alt-x", or one character. */
#ifndef RECORD_OPS_KEYS_H
#define RECORD_OPS_KEYS_H

#include "replay/term/term.h"
#include "replay/term/vt.h"

struct key {
    VTermKey special; /* VTERM_KEY_NONE for a character */
    uint32_t code;
    unsigned modifiers;
};

bool key_parse(struct key *key, const char *name, struct error *err);

/* Appends the bytes that the key sends in the terminal's current modes. */
void key_encode(struct key key, struct term *term, struct buf *out);

#endif
