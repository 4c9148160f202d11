/* Looks at sixteen bytes at once, through the compiler's vectors: SSE2, NEON, or plain words. */
#ifndef FORMATS_BASE_SCAN_H
#define FORMATS_BASE_SCAN_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SCAN_BYTES = 16 };

/* Signed, so bytes beyond ASCII are below 0. Comparing gives -1 or 0 in each place. */
typedef signed char scanned __attribute__((vector_size(SCAN_BYTES)));

static inline scanned scan_load(const char *bytes)
{
    scanned loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* The index of the first byte for which a comparison is true, or SCAN_BYTES. */
static inline int scan_first(scanned holds)
{
#ifdef __SSE2__
    return __builtin_ctz(_mm_movemask_epi8((__m128i)holds) | 1 << SCAN_BYTES);
#else
    uint64_t halves[2];
    memcpy(halves, &holds, sizeof halves);
    uint64_t half = halves[0] ? halves[0] : halves[1];
    if (!half)
        return SCAN_BYTES;
    int bits =
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_clzll(half) : __builtin_ctzll(half);
    return (halves[0] ? 0 : SCAN_BYTES / 2) + bits / 8;
#endif
}

#endif
