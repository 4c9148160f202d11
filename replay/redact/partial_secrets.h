/*
 * Masks the beginnings of a secret that were shown while it was being typed.
 *
 * A shell that highlights as you type prints the whole line again for each key, so earlier frames
 * show other characters than those that finally match. Overwritten lines are therefore kept for a
 * while. When a secret turns up, its prefixes are masked in them, where they follow the same text.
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
