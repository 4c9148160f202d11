#include "replay/term/cluster.h"

#include <utf8proc.h>

#include "formats/base/text.h"

enum { MAX_CLUSTERS = 1 << 17, BUCKETS = 1 << 15, JOINER = 0x200d, TEXT_SELECTOR = 0xfe0e };

/* A long cluster is a shorter one and one more code point. */
struct link {
    cluster before;
    uint32_t code;
    cluster next_in_bucket;
};

static struct link links[MAX_CLUSTERS];
static cluster buckets[BUCKETS];
static uint32_t link_count;

static bool within(uint32_t code, uint32_t first, uint32_t last)
{
    return code >= first && code <= last;
}

static bool is_flag_letter(uint32_t code)
{
    return within(code, 0x1f1e6, 0x1f1ff);
}

static bool is_skin_tone(uint32_t code)
{
    return within(code, 0x1f3fb, 0x1f3ff);
}

static const utf8proc_property_t *properties(uint32_t code)
{
    return utf8proc_get_property((utf8proc_int32_t)code);
}

/* Blocks kept for emoji and ideographs: what is newer than the library is wide there. */
static bool is_reserved_wide(uint32_t code)
{
    return within(code, 0x1f6d5, 0x1f6df) || within(code, 0x1fa70, 0x1faff) ||
           within(code, 0x2ffc, 0x2fff) || within(code, 0x31e4, 0x31ef) ||
           within(code, 0x20000, 0x3fffd);
}

static bool is_pictograph(uint32_t code)
{
    return properties(code)->boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC ||
           within(code, 0x1fa70, 0x1faff);
}

int code_width(uint32_t code)
{
    if (within(code, u'─', u'▟'))
        return 1; /* most of what a TUI prints */
    const utf8proc_property_t *property = properties(code);
    switch (property->category) {
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_ME:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return 0;
    case UTF8PROC_CATEGORY_CF:
        return code == 0xad || property->boundclass == UTF8PROC_BOUNDCLASS_PREPEND;
    case UTF8PROC_CATEGORY_CN:
        return is_reserved_wide(code) ? 2 : 1;
    default:
        break;
    }
    if (within(code, 0x1160, 0x11ff) || within(code, 0xd7b0, 0xd7ff))
        return 0; /* Hangul vowels and finals sit in their syllable's cells */
    /* Spacing marks take a cell, as in the wcwidth by which programs lay out their text. */
    return property->charwidth == 2 && !is_flag_letter(code) ? 2 : 1;
}

int cluster_codes(cluster text, uint32_t codes[MAX_CLUSTER_CODES])
{
    int count = 1;
    for (cluster at = text; at >= FIRST_LONG_CLUSTER; at = links[at - FIRST_LONG_CLUSTER].before)
        count++;
    for (int i = count - 1; i > 0; i--) {
        codes[i] = links[text - FIRST_LONG_CLUSTER].code;
        text = links[text - FIRST_LONG_CLUSTER].before;
    }
    codes[0] = text;
    return count;
}

bool cluster_absorbs(cluster text, uint32_t code)
{
    if (is_flag_letter(code))
        return is_flag_letter(text);
    if (text < FIRST_LONG_CLUSTER)
        return is_skin_tone(code) && is_pictograph(text);
    uint32_t codes[MAX_CLUSTER_CODES];
    int count = cluster_codes(text, codes);
    uint32_t last = codes[count - 1];
    if (count == MAX_CLUSTER_CODES || !is_pictograph(codes[0]))
        return false;
    return is_skin_tone(code) ? !is_skin_tone(last) : last == JOINER && is_pictograph(code);
}

bool cluster_can_absorb(cluster text)
{
    uint32_t codes[MAX_CLUSTER_CODES];
    cluster_codes(text, codes);
    return is_flag_letter(codes[0]) || is_pictograph(codes[0]);
}

cluster cluster_extend(cluster text, uint32_t code)
{
    cluster *bucket = &buckets[mem_hash((uint32_t[]){text, code}, 2 * sizeof code) % BUCKETS];
    for (cluster at = *bucket; at; at = links[at - FIRST_LONG_CLUSTER].next_in_bucket) {
        const struct link *link = &links[at - FIRST_LONG_CLUSTER];
        if (link->before == text && link->code == code)
            return at;
    }
    uint32_t codes[MAX_CLUSTER_CODES];
    if (link_count == MAX_CLUSTERS || cluster_codes(text, codes) == MAX_CLUSTER_CODES)
        return text;
    links[link_count] = (struct link){text, code, *bucket};
    *bucket = FIRST_LONG_CLUSTER + link_count++;
    return *bucket;
}

/* A flag, or a picture or keycap digit that what follows it turns into an emoji. */
static bool is_emoji_sequence(const uint32_t *codes, int count)
{
    if (count < 2)
        return false;
    if (codes[0] == '#' || codes[0] == '*' || within(codes[0], '0', '9'))
        return codes[1] == EMOJI_SELECTOR;
    if (is_flag_letter(codes[0]))
        return is_flag_letter(codes[1]);
    return is_pictograph(codes[0]) &&
           (codes[1] == EMOJI_SELECTOR || is_skin_tone(codes[1]) ||
            (count > 2 && codes[1] == JOINER && is_pictograph(codes[2])));
}

int cluster_width(cluster text)
{
    uint32_t codes[MAX_CLUSTER_CODES];
    int count = cluster_codes(text, codes);
    return is_emoji_sequence(codes, count) || code_width(codes[0]) == 2 ? 2 : 1;
}

bool cluster_is_emoji(cluster text)
{
    uint32_t codes[MAX_CLUSTER_CODES];
    int count = cluster_codes(text, codes);
    if (count > 1 && codes[1] == TEXT_SELECTOR)
        return false;
    return is_emoji_sequence(codes, count) || is_flag_letter(codes[0]) || is_skin_tone(codes[0]) ||
           (is_pictograph(codes[0]) && code_width(codes[0]) == 2);
}

void cluster_write(struct buf *out, cluster text)
{
    uint32_t codes[MAX_CLUSTER_CODES];
    int count = text == CELL_TAIL ? 0 : cluster_codes(text, codes);
    for (int i = 0; i < count; i++)
        text_add_code(out, codes[i]);
}
