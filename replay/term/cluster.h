/* Grapheme clusters and their widths. */
#ifndef REPLAY_TERM_CLUSTER_H
#define REPLAY_TERM_CLUSTER_H

#include "formats/base/buf.h"

enum { MAX_CLUSTER_CODES = 16, EMOJI_SELECTOR = 0xfe0f };

/* What one cell, or two, shows. Zeroed is no text at all. */
struct cluster {
    uint32_t count;
    uint32_t codes[MAX_CLUSTER_CODES];
};

/* Leaves the unused code points as they are: this runs for every character printed. */
static inline void cluster_begin(struct cluster *text, uint32_t code)
{
    text->count = 1;
    text->codes[0] = code;
}

/* Cells that a code point takes by itself: 0, 1 or 2. */
int code_width(uint32_t code);

/* A space, or a character that only steers others. */
bool code_has_no_ink(uint32_t code);

/* Of private use, which in a terminal means an icon. */
static inline bool code_is_icon(uint32_t code)
{
    return (code >= 0xe000 && code <= 0xf8ff) || (code >= 0xf0000 && code <= 0x10ffff);
}

/* Whether a code point that has a width of its own still belongs to the cluster before it. */
bool cluster_absorbs(const struct cluster *text, uint32_t code);

/* A quick test that is true whenever that one is. */
static inline bool cluster_may_absorb(const struct cluster *text, uint32_t code)
{
    return text->count > 1 || (text->count == 1 && code > 0xffff);
}

/* Whether any code point could join it that way, or widen it. */
bool cluster_can_absorb(const struct cluster *text);

/* A full cluster stays as it is. */
void cluster_extend(struct cluster *text, uint32_t code);

int cluster_width(const struct cluster *text);

/* Whether it asks to be drawn as a colour emoji. */
bool cluster_is_emoji(const struct cluster *text);

uint64_t cluster_hash(const struct cluster *text);

/* Appends it as UTF-8. */
void cluster_write(struct buf *out, const struct cluster *text);

#endif
