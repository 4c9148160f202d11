/*
 * The unfinished forms of a secret.
 *
 * A shell that highlights as you type, or a TUI, prints the whole line again
 * for each key. The characters that finally match are then not the ones that
 * earlier frames show. So destroyed lines are kept for a while, and when a secret
 * turns up, its beginnings are masked wherever they follow the same text.
 */
#ifndef REPLAY_REDACT_PARTIAL_SECRETS_H
#define REPLAY_REDACT_PARTIAL_SECRETS_H

#include "replay/pattern.h"
#include "replay/term/char_set.h"
#include "replay/term/line.h"

enum { MAX_PARTIAL_LINE = 2048 };

struct partial_secrets;

struct partial_secrets *partial_secrets_new(struct char_set *masked);
/* Accepts NULL. */
void partial_secrets_free(struct partial_secrets *partial_secrets);

/* Keeps a line that is being destroyed. */
void partial_secrets_keep(struct partial_secrets *partial_secrets, struct line *line);

/* Masks the partial secrets of this match. */
void partial_secrets_note_secret(struct partial_secrets *partial_secrets, const struct line *line,
                                 struct span match);

/* Masks what this line has left of a recent secret that is being deleted. */
void partial_secrets_mask_remains(struct partial_secrets *partial_secrets, struct line *line);

#endif
