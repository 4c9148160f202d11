/* Styles: small plain values that say what the program asked for, before any theme. */
#ifndef REPLAY_TERM_STYLE_H
#define REPLAY_TERM_STYLE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* COLOR_DEFAULT, COLOR_INDEXED | 0..255, or COLOR_RGB | 0xRRGGBB. */
typedef uint32_t color;
enum { COLOR_DEFAULT = 0, COLOR_INDEXED = 1 << 24, COLOR_RGB = 1 << 25, COLOR_VALUE = 0xffffff };

enum attribute {
    ATTR_BOLD = 1 << 0,
    ATTR_DIM = 1 << 1,
    ATTR_ITALIC = 1 << 2,
    ATTR_UNDERLINE = 1 << 3,
    ATTR_BLINK = 1 << 4,
    ATTR_REVERSE = 1 << 5,
    ATTR_CONCEAL = 1 << 6,
    ATTR_STRIKE = 1 << 7,
    ATTR_OVERLINE = 1 << 8,
};

/* In the order of SGR 4:1 to 4:5. */
enum underline_shape {
    UNDERLINE_SINGLE,
    UNDERLINE_DOUBLE,
    UNDERLINE_CURLY,
    UNDERLINE_DOTTED,
    UNDERLINE_DASHED,
};

/* Zeroed is the default style. */
struct style {
    color fg, bg, underline_color;
    uint16_t attrs;
    uint16_t underline_shape;
};

_Static_assert(sizeof(struct style) == 16, "styles have no padding, so memcmp compares them");

static inline bool style_equal(const struct style *a, const struct style *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool style_is_default(const struct style *style)
{
    return style_equal(style, &(struct style){0});
}

#endif
