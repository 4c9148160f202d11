/*
 * A Bloom filter of the runs of three and four bytes in some lines, without ASCII case. It can
 * tell that no line has a given text.
 */
#ifndef REPLAY_INDEX_TEXT_FILTER_H
#define REPLAY_INDEX_TEXT_FILTER_H

#include "formats/base/buf.h"

enum { TEXT_FILTER_BITS_LOG2 = 17, TEXT_FILTER_BITS = 1 << TEXT_FILTER_BITS_LOG2 };

/* A filter that is being made. It has a byte for each bit, which is faster to set. */
struct text_filter {
    uint32_t multiplier;
    uint8_t bits[TEXT_FILTER_BITS];
};

/* Filters of like text need different salts, or all of them would be wrong about the same words. */
void text_filter_clear(struct text_filter *filter, uint32_t salt);

/* Adds the line as if a space followed it. */
void text_filter_add(struct text_filter *filter, const char *line, size_t length);

/* Replaces `packed` with as few bits as its text needs. The filter must then be cleared. */
void text_filter_pack(struct text_filter *filter, struct buf *packed);

bool text_filter_may_have(const struct buf *packed, uint32_t salt, const char *text, size_t length);

#endif
