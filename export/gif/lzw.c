#include "export/gif/lzw.h"

#include <stdlib.h>

enum {
    MAX_BITS = 12,
    MAX_CODES = 1 << MAX_BITS,
    MAX_COLORS = 256,
    CHECK_INTERVAL = 256,
    STALE_PERCENT = 85
};

/* How much of the picture's detail, counted in changes of colour, some codes carried. */
struct code_stats {
    size_t codes, edges;
};

struct lzw {
    /* The code for a string and one more pixel, at code << depth | pixel; 0 if there is none. */
    uint16_t longer[MAX_CODES * MAX_COLORS];
    uint32_t slots_used[MAX_CODES];
    uint16_t edges[MAX_CODES];
    /* The codes for 1, 2, ... pixels of one colour. */
    uint16_t runs[MAX_COLORS][MAX_CODES];
    uint16_t longest_run[MAX_COLORS];

    int depth, bits;
    unsigned next_code;
    struct code_stats yield, checked; /* since the table was started, and at the last check */
    uint64_t pending;
    int pending_bits;
    struct buf *out;
};

struct lzw *lzw_new(void)
{
    return mem_alloc(1, sizeof(struct lzw));
}

void lzw_free(struct lzw *lzw)
{
    free(lzw);
}

static unsigned clear_code(const struct lzw *lzw)
{
    return 1U << lzw->depth;
}

static inline void put_code(struct lzw *lzw, unsigned code)
{
    lzw->pending |= (uint64_t)code << lzw->pending_bits;
    lzw->pending_bits += lzw->bits;
    if (lzw->pending_bits >= 32) {
        uint64_t word = lzw->pending;
        buf_add(lzw->out, (uint8_t[]){word, word >> 8, word >> 16, word >> 24}, 4);
        lzw->pending >>= 32;
        lzw->pending_bits -= 32;
    }
}

static void forget_strings(struct lzw *lzw)
{
    for (unsigned code = clear_code(lzw) + 2; code < lzw->next_code; code++)
        lzw->longer[lzw->slots_used[code]] = 0;
    lzw->next_code = 0;
}

static void start_table(struct lzw *lzw)
{
    put_code(lzw, clear_code(lzw));
    forget_strings(lzw);
    lzw->next_code = clear_code(lzw) + 2;
    lzw->bits = lzw->depth + 1;
    lzw->yield = (struct code_stats){0};
    for (unsigned color = 0; color < clear_code(lzw); color++) {
        lzw->longest_run[color] = 1;
        lzw->runs[color][1] = color;
        lzw->edges[color] = 0;
        lzw->slots_used[color] = color;
    }
}

static void learn(struct lzw *lzw, unsigned code, uint8_t pixel)
{
    unsigned learnt = lzw->next_code++;
    lzw->slots_used[learnt] = code << lzw->depth | pixel;
    lzw->longer[lzw->slots_used[learnt]] = learnt;
    lzw->edges[learnt] =
        lzw->edges[code] + ((lzw->slots_used[code] & (clear_code(lzw) - 1)) != pixel);
    if (lzw->runs[pixel][lzw->longest_run[pixel]] == code)
        lzw->runs[pixel][++lzw->longest_run[pixel]] = learnt;
    lzw->bits += learnt == 1U << lzw->bits;
    lzw->checked = lzw->yield;
}

/*
 * A full table is kept while it does nearly as well as it did on average, since
 * a new one must learn the letters again. Pixels would be a poor measure of
 * that: one blank row outweighs all the text.
 */
static bool has_gone_stale(struct lzw *lzw)
{
    if (lzw->yield.codes - lzw->checked.codes < CHECK_INTERVAL)
        return false;
    size_t recent = lzw->yield.edges - lzw->checked.edges;
    lzw->checked = lzw->yield;
    return recent * lzw->yield.codes * 100 < lzw->yield.edges * CHECK_INTERVAL * STALE_PERCENT;
}

static size_t measure_run(const uint8_t *at, size_t max)
{
    uint64_t same = *at * 0x0101010101010101U;
    size_t length = 0;
    for (uint64_t word; length + sizeof word <= max; length += sizeof word) {
        memcpy(&word, at + length, sizeof word);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        if (word != same)
            return length + __builtin_ctzll(word ^ same) / 8;
#else
        if (word != same)
            break;
#endif
    }
    while (length < max && at[length] == *at)
        length++;
    return length;
}

/* The longest known string at *at, which it moves past. */
static unsigned match(const struct lzw *lzw, const uint8_t **at, const uint8_t *end)
{
    const uint8_t *next = *at;
    size_t run = measure_run(next, MIN(lzw->longest_run[*next], (size_t)(end - next)));
    unsigned code = lzw->runs[*next][run];
    int depth = lzw->depth;
    next += run;
    for (unsigned longer; next < end && (longer = lzw->longer[code << depth | *next]); next++)
        code = longer;
    *at = next;
    return code;
}

void lzw_encode(struct lzw *lzw, const uint8_t *pixels, size_t count, int depth, struct buf *out)
{
    lzw->depth = depth;
    lzw->bits = depth + 1;
    lzw->pending = lzw->pending_bits = 0;
    lzw->out = out;
    out->length = 0;
    start_table(lzw);
    const uint8_t *end = pixels + count;
    for (const uint8_t *at = pixels; at < end;) {
        unsigned code = match(lzw, &at, end);
        put_code(lzw, code);
        if (at == end)
            break;
        lzw->yield.codes++;
        lzw->yield.edges += lzw->edges[code] + (at[0] != at[-1]);
        if (lzw->next_code < MAX_CODES)
            learn(lzw, code, *at);
        else if (has_gone_stale(lzw))
            start_table(lzw);
    }
    /* The decoder learns from the last code too, and may widen. */
    lzw->bits += lzw->next_code == 1U << lzw->bits && lzw->bits < MAX_BITS;
    put_code(lzw, clear_code(lzw) + 1);
    for (; lzw->pending_bits > 0; lzw->pending_bits -= 8, lzw->pending >>= 8)
        buf_add_char(out, (char)lzw->pending);
    forget_strings(lzw);
}
