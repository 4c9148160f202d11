#include "replay/index/text_filter.h"

#include <limits.h>

enum { MIN_BITS = 1 << 9, MIN_BITS_PER_SET_BIT = 5 };

/* The last four bytes. The bit of case is set in all of them, letters or not. */
static inline uint32_t push_byte(uint32_t window, char byte)
{
    return window << CHAR_BIT | (uint8_t)byte | ('a' - 'A');
}

static inline uint32_t bit_of(uint32_t bytes, uint32_t multiplier)
{
    return (bytes * multiplier) >> (32 - TEXT_FILTER_BITS_LOG2);
}

static inline uint32_t last_three(uint32_t window)
{
    return window & 0xffffff;
}

static uint32_t multiplier_of(uint32_t salt)
{
    return (uint32_t)mem_hash(&salt, sizeof salt) | 1;
}

void text_filter_clear(struct text_filter *filter, uint32_t salt)
{
    filter->multiplier = multiplier_of(salt);
    memset(filter->bits, 0, sizeof filter->bits);
}

void text_filter_add(struct text_filter *filter, const char *line, size_t length)
{
    const uint32_t multiplier = filter->multiplier;
    uint32_t window = 0;
    for (size_t i = 0; i <= length; i++) {
        window = push_byte(window, i < length ? line[i] : (char)' ');
        filter->bits[bit_of(window, multiplier)] =
            filter->bits[bit_of(last_three(window), multiplier)] = 1;
    }
}

void text_filter_pack(struct text_filter *filter, struct buf *packed)
{
    uint8_t *bits = filter->bits;
    size_t count = TEXT_FILTER_BITS;
    size_t set = 0;
    packed->length = 0;
    for (size_t i = 0; i < TEXT_FILTER_BITS; i++)
        set += bits[i];
    while (count > MIN_BITS && set * MIN_BITS_PER_SET_BIT <= count / 2)
        count /= 2;
    size_t joined = TEXT_FILTER_BITS / count;
    buf_add_repeated(packed, 0, count / CHAR_BIT);
    for (size_t i = 0; i < count; i++)
        if (joined == 1 ? bits[i] : memchr(bits + i * joined, 1, joined) != NULL)
            ((uint8_t *)packed->data)[i / CHAR_BIT] |= 1 << i % CHAR_BIT;
}

static bool has_bit(const struct buf *packed, uint32_t bit)
{
    bit /= TEXT_FILTER_BITS / (packed->length * CHAR_BIT);
    return (uint8_t)packed->data[bit / CHAR_BIT] >> bit % CHAR_BIT & 1;
}

bool text_filter_may_have(const struct buf *packed, uint32_t salt, const char *text, size_t length)
{
    uint32_t window = 0;
    uint32_t multiplier = multiplier_of(salt);
    for (size_t i = 0; i < length; i++) {
        window = push_byte(window, text[i]);
        if ((i >= 2 && !has_bit(packed, bit_of(last_three(window), multiplier))) ||
            (i >= 3 && !has_bit(packed, bit_of(window, multiplier))))
            return false;
    }
    return true;
}
