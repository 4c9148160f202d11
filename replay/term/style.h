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

/* From selective erasing, and from the usual kind. */
enum protection { PROTECTED_BY_DEC = 1 << 0, PROTECTED_BY_ISO = 1 << 1 };

/* Zeroed is the default style. */
struct style {
    color fg, bg, underline_color;
    uint32_t attrs : 10;
    uint32_t underline_shape : 3;

    /* These do not show, and row_style leaves them out. */
    uint32_t protection : 2;
    uint32_t link : 17; /* 0, or a place in the links of the row, from 1 */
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
