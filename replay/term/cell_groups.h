/* ASCII into cells and back, a group at a time: most of the time of a replay is spent here. */
#ifndef REPLAY_TERM_CELL_GROUPS_H
#define REPLAY_TERM_CELL_GROUPS_H

#include "formats/base/scan.h"
#include "replay/term/row.h"

enum { CELL_GROUP = 8 };

#ifdef __SSE2__

/* Each cell gets the style of `first`, and the ids count up from that of `first`. */
static inline void widen_ascii(const char *text, struct cell first, struct cell *cells)
{
    const __m128i zero = _mm_setzero_si128();
    const __m128i two_ids = _mm_set_epi32(2, 0, 2, 0);
    long long first_bits;
    memcpy(&first_bits, &first, sizeof first);
    __m128i pair = _mm_add_epi32(_mm_set1_epi64x(first_bits), _mm_set_epi32(1, 0, 0, 0));
    __m128i eight = _mm_unpacklo_epi8(_mm_loadl_epi64((const __m128i *)text), zero);
    const __m128i fours[] = {_mm_unpacklo_epi16(eight, zero), _mm_unpackhi_epi16(eight, zero)};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++, pair = _mm_add_epi32(pair, two_ids)) {
        __m128i two =
            i % 2 ? _mm_unpackhi_epi32(fours[i / 2], zero) : _mm_unpacklo_epi32(fours[i / 2], zero);
        _mm_storeu_si128((__m128i *)(cells + 2 * i), _mm_or_si128(two, pair));
    }
}

/* A byte for each cell, 0x80 or more beyond ASCII. Tells if that was all of their text. */
static inline bool narrow_if_ascii(const struct cell *cells, char *text)
{
    const __m128i only_text = _mm_set1_epi64x((1 << CELL_TEXT_BITS) - 1);
    __m128i pairs[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        pairs[i] = _mm_and_si128(_mm_loadu_si128((const __m128i *)(cells + 2 * i)), only_text);
    /* Packing saturates, so what is beyond ASCII stays so. */
    __m128i eight =
        _mm_packs_epi32(_mm_packs_epi32(pairs[0], pairs[1]), _mm_packs_epi32(pairs[2], pairs[3]));
    __m128i bytes = _mm_packus_epi16(eight, eight);
    _mm_storel_epi64((__m128i *)text, bytes);
    return scan_first((scanned)bytes <= CELL_TAIL) == SCAN_BYTES;
}

#else

static inline void widen_ascii(const char *text, struct cell first, struct cell *cells)
{
    for (int i = 0; i < CELL_GROUP; i++)
        cells[i] = (struct cell){(unsigned char)text[i], first.style, first.char_id + i};
}

static inline bool narrow_if_ascii(const struct cell *cells, char *text)
{
    bool is_ascii = true;
    for (int i = 0; i < CELL_GROUP; i++) {
        text[i] = (char)(cells[i].text < 0x80 ? cells[i].text : 0xff);
        is_ascii &= cells[i].text != CELL_TAIL && cells[i].text < 0x80;
    }
    return is_ascii;
}

#endif

#endif
