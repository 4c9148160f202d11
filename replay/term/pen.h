/* SGR, read and written. libvterm's own pen lacks faint, overline and underline colours. */
#ifndef REPLAY_TERM_PEN_H
#define REPLAY_TERM_PEN_H

#include "replay/term/style.h"
#include "replay/term/tokenizer.h"

void pen_apply(struct style *pen, const struct sequence *sgr);

/* Appends the sequence that sets exactly this style, whatever the pen was. */
void pen_write(const struct style *pen, struct buf *out);

#endif
