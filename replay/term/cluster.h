/*
 * Grapheme clusters and their widths. A cluster of several code points gets a
 * number above Unicode's, which means the same on every screen of this process.
 */
#ifndef REPLAY_TERM_CLUSTER_H
#define REPLAY_TERM_CLUSTER_H

#include "formats/base/buf.h"
#include "replay/term/cell.h"

enum { MAX_CLUSTER_CODES = 16, FIRST_LONG_CLUSTER = 0x110000, EMOJI_SELECTOR = 0xfe0f };

/* Cells that a code point takes by itself: 0, 1 or 2. */
int code_width(uint32_t code);

/* Whether a code point that has a width of its own still belongs to the cluster before it. */
bool cluster_absorbs(cluster text, uint32_t code);

/* Whether any code point could join it that way, or widen it. */
bool cluster_can_absorb(cluster text);

/* Gives text back unchanged when it, or the table of clusters, is full. */
cluster cluster_extend(cluster text, uint32_t code);

int cluster_width(cluster text);

/* Whether it asks to be drawn as a colour emoji. */
bool cluster_is_emoji(cluster text);

/* Returns how many code points it stored. */
int cluster_codes(cluster text, uint32_t codes[MAX_CLUSTER_CODES]);

/* Appends it as UTF-8. CELL_TAIL adds nothing. */
void cluster_write(struct buf *out, cluster text);

#endif
