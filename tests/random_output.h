/* Seeded mixes of text and sequences. */
#ifndef TESTS_RANDOM_OUTPUT_H
#define TESTS_RANDOM_OUTPUT_H

#include "formats/base/mem.h"
#include "formats/base/units.h"

/* '%' stands for a small number. */
/* clang-format off */
static const char *const pieces[] = {
    "a", "word ", "a longer run of text", " ", "é", "漢", "字字", "👍", "🏽", "❤", "\xef\xb8\x8f", "🇯", "🇵",
    "\xe2\x80\x8d", "\xcc\x81", "\xff", "\xe2\x94", "\r", "\n", "\r\n", "\b", "\t", "\016", "\017", "\033(0",
    "\033(B", "\0337", "\0338", "\033M", "\033E", "\033H", "\033[g", "\033[%;%H", "\033[%A", "\033[%B",
    "\033[%C", "\033[%D", "\033[%G", "\033[%Z", "\033[%J", "\033[%K", "\033[%L", "\033[%M", "\033[%P",
    "\033[%@", "\033#8", "\033[?5h", "\033[?69h", "\033[?69l", "\033[%;%s",
    "\033[%X", "\033[%S", "\033[%T", "\033[%b", "\033[%;%r", "\033[m", "\033[1;3%m", "\033[4%m", "\033[7;53m",
    "\033[4:%;58:5:%m", "\033[38;2;%;%;%m", "\033[4h", "\033[4l", "\033[?6h", "\033[?6l", "\033[?7l",
    "\033[?7h", "\033[?25l", "\033[?1049h", "\033[?1049l", "\033[% q", "\033]2;title %\a",
    "\033]4;%;#102030\033\\", "\033Pq#%\033\\", "\033[6n", "\033[!p"};
/* clang-format on */

static inline unsigned pick(uint64_t *state, size_t choices)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((*state >> 33) % choices);
}

static inline struct buf random_output(uint64_t *state, int count)
{
    struct buf output = {0};
    while (count-- > 0)
        for (const char *c = pieces[pick(state, COUNT_OF(pieces))]; *c; c++)
            buf_add_char(&output, (char)(*c == '%' ? '0' + (int)pick(state, 7) : *c));
    buf_add_string(&output, "\033[1m");
    return output;
}

#endif
