/* Keys by name: "enter", "f5", "ctrl-c" or "C-c", "shift-tab", "alt-x", or one character. */
#ifndef REPLAY_TERM_KEY_NAMES_H
#define REPLAY_TERM_KEY_NAMES_H

#include "replay/term/input.h"

bool key_parse(struct key *key, const char *name, struct error *err);

#endif
