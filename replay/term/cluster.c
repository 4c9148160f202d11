#include "replay/term/cluster.h"

#include <utf8proc.h>

#include "formats/base/text.h"

enum { JOINER = 0x200d, TEXT_SELECTOR = 0xfe0e };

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

bool code_has_no_ink(uint32_t code)
{
    return properties(code)->category == UTF8PROC_CATEGORY_ZS || properties(code)->ignorable;
}

bool cluster_absorbs(const struct cluster *text, uint32_t code)
{
    uint32_t first = text->codes[0];
    uint32_t last = text->codes[text->count - 1];
    if (is_flag_letter(code))
        return text->count == 1 && is_flag_letter(first);
    if (text->count == 1)
        return is_skin_tone(code) && is_pictograph(first);
    if (text->count == MAX_CLUSTER_CODES || !is_pictograph(first))
        return false;
    return is_skin_tone(code) ? !is_skin_tone(last) : last == JOINER && is_pictograph(code);
}

bool cluster_can_absorb(const struct cluster *text)
{
    return is_flag_letter(text->codes[0]) || is_pictograph(text->codes[0]);
}

void cluster_extend(struct cluster *text, uint32_t code)
{
    if (text->count < MAX_CLUSTER_CODES)
        text->codes[text->count++] = code;
}

/* A flag, or a picture or keycap digit that what follows it turns into an emoji. */
static bool is_emoji_sequence(const uint32_t *codes, uint32_t count)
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

int cluster_width(const struct cluster *text)
{
    return is_emoji_sequence(text->codes, text->count) || code_width(text->codes[0]) == 2 ? 2 : 1;
}

bool cluster_is_emoji(const struct cluster *text)
{
    uint32_t first = text->codes[0];
    if (text->count > 1 && text->codes[1] == TEXT_SELECTOR)
        return false;
    return is_emoji_sequence(text->codes, text->count) || is_flag_letter(first) ||
           is_skin_tone(first) || (is_pictograph(first) && code_width(first) == 2);
}

uint64_t cluster_hash(const struct cluster *text)
{
    return mem_hash(text->codes, text->count * sizeof *text->codes);
}

void cluster_write(struct buf *out, const struct cluster *text)
{
    for (uint32_t i = 0; i < text->count; i++)
        text_add_code(out, text->codes[i]);
}
