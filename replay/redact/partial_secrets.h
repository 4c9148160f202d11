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

enum { MAX_DRAFT_LENGTH = 2048 };

struct drafts;

struct drafts *drafts_new(struct write_set *masked);
/* Accepts NULL. */
void drafts_free(struct drafts *drafts);

/* Keeps a line that is being destroyed. */
void drafts_keep(struct drafts *drafts, struct line *line);

/* Masks the drafts of this match. */
void drafts_note_secret(struct drafts *drafts, const struct line *line, struct span match);

/* Masks what this line has left of a recent secret that is being deleted. */
void drafts_mask_remains(struct drafts *drafts, struct line *line);

#endif
