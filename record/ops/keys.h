/* Keys by name: "enter", "f5", "ctrl-c" or "C-c", "shift-tab", "alt-x", or one character. */
#ifndef RECORD_OPS_KEYS_H
#define RECORD_OPS_KEYS_H

#include "replay/term/input.h"

bool key_parse(struct key *key, const char *name, struct error *err);

#endif
