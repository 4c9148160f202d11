/* A key in the protocols that can tell more keys apart than a traditional terminal does. */
#ifndef REPLAY_TERM_KEY_ENCODING_H
#define REPLAY_TERM_KEY_ENCODING_H

#include "formats/base/buf.h"
#include "replay/term/key.h"

/* Each returns false, and appends nothing, if the key is to be sent in the traditional way. */
bool key_spell_for_kitty(struct key key, unsigned flags, struct buf *out);
bool key_spell_as_other_key(struct key key, int level, struct buf *out);

/* What Ctrl makes of a character, or -1 if terminals have no such byte. */
int key_control_code(uint32_t code);

#endif
