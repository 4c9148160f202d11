#include "replay/term/pen.h"

static const uint16_t sets[56] = {[1] = ATTR_BOLD,    [2] = ATTR_DIM,    [3] = ATTR_ITALIC,
                                  [5] = ATTR_BLINK,   [6] = ATTR_BLINK,  [7] = ATTR_REVERSE,
                                  [8] = ATTR_CONCEAL, [9] = ATTR_STRIKE, [53] = ATTR_OVERLINE};

static const uint16_t clears[56] = {
    [22] = ATTR_BOLD | ATTR_DIM, [23] = ATTR_ITALIC, [25] = ATTR_BLINK,   [27] = ATTR_REVERSE,
    [28] = ATTR_CONCEAL,         [29] = ATTR_STRIKE, [55] = ATTR_OVERLINE};

/* Reads the colour after the 38, 48 or 58 at `at`. Returns how many parameters it spans. */
static int read_color(const struct sequence *sgr, int at, int colon_parts, color *target)
{
    int model = sequence_param(sgr, at + 1, 0);
    bool is_rgb = model == 2;
    bool is_indexed = model == 5;
    int values = is_rgb ? 3 : is_indexed ? 1 : 0;
    int parts = colon_parts ? colon_parts : MIN(1 + values, sgr->count - at - 1);
    /* The standard's colon form has a colour space before red; many programs leave it out. */
    int first = is_rgb && colon_parts >= 5 ? at + 3 : at + 2;
    color value = 0;
    bool valid = values > 0 && parts > values;
    for (int i = 0; i < values; i++) {
        valid &= sequence_param(sgr, first + i, 0) <= 255;
        value = value << 8 | sequence_param(sgr, first + i, 0);
    }
    if (valid)
        *target = (model == 2 ? COLOR_RGB : COLOR_INDEXED) | value;
    return parts;
}

/* Shape 0 is no underline. */
static void set_underline(struct style *pen, int shape)
{
    pen->attrs = shape ? pen->attrs | ATTR_UNDERLINE : pen->attrs & ~ATTR_UNDERLINE;
    pen->underline_shape = shape >= 1 && shape <= 5 ? shape - 1 : UNDERLINE_SINGLE;
}

static void apply_simple(struct style *pen, int code)
{
    if (code == 0)
        *pen = (struct style){.protection = pen->protection};
    else if (code >= 30 && code <= 39)
        pen->fg = code == 39 ? COLOR_DEFAULT : COLOR_INDEXED | (code - 30);
    else if (code >= 40 && code <= 49)
        pen->bg = code == 49 ? COLOR_DEFAULT : COLOR_INDEXED | (code - 40);
    else if (code >= 90 && code <= 97)
        pen->fg = COLOR_INDEXED | (8 + code - 90);
    else if (code >= 100 && code <= 107)
        pen->bg = COLOR_INDEXED | (8 + code - 100);
    else if (code == 21 || code == 24)
        set_underline(pen, code == 21 ? 2 : 0);
    else if (code == 59)
        pen->underline_color = COLOR_DEFAULT;
    else if ((size_t)code < COUNT_OF(sets))
        pen->attrs = (pen->attrs | sets[code]) & ~clears[code];
}

void pen_apply(struct style *pen, const struct sequence *sgr)
{
    for (int at = 0; at < MAX(sgr->count, 1); at++) {
        int code = sequence_param(sgr, at, 0);
        int parts = 0;
        while (sgr->after_colon && at + parts + 1 < sgr->count &&
               sgr->after_colon >> (at + parts + 1) & 1)
            parts++;
        if (code == 38 || code == 48)
            parts = read_color(sgr, at, parts, code == 38 ? &pen->fg : &pen->bg);
        else if (code == 58)
            parts = read_color(sgr, at, parts, &pen->underline_color);
        else if (code == 4)
            set_underline(pen, parts ? sequence_param(sgr, at + 1, 0) : 1);
        else
            apply_simple(pen, code);
        at += parts;
    }
}

static void write_color(struct buf *out, int base, color value)
{
    unsigned number = value & COLOR_VALUE;
    bool underline = base == 50;
    if (value & COLOR_RGB)
        buf_printf(out, underline ? ";%d:2::%u:%u:%u" : ";%d;2;%u;%u;%u", base + 8, number >> 16,
                   number >> 8 & 255, number & 255);
    else if (value && (number >= 16 || underline))
        buf_printf(out, underline ? ";%d:5:%u" : ";%d;5;%u", base + 8, number);
    else if (value)
        buf_printf(out, ";%u", base + (number < 8 ? number : 60 + number - 8));
}

void pen_write(const struct style *pen, struct buf *out)
{
    buf_add_string(out, "\033[0");
    unsigned left = pen->attrs;
    for (size_t code = 0; code < COUNT_OF(sets); code++) {
        if (left & sets[code])
            buf_printf(out, ";%zu", code);
        left &= ~sets[code];
    }
    if (pen->attrs & ATTR_UNDERLINE)
        buf_add_string(out, ";4");
    if (pen->underline_shape != UNDERLINE_SINGLE)
        buf_printf(out, ":%d", pen->underline_shape + 1);
    write_color(out, 30, pen->fg);
    write_color(out, 40, pen->bg);
    write_color(out, 50, pen->underline_color);
    buf_add_char(out, 'm');
}
