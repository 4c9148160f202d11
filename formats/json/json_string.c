#include "formats/json/json_string.h"

#include "formats/base/text.h"

/* Plain text is scanned eight bytes at a time. */
typedef uint64_t word;
#define EACH_BYTE(value) (0x0101010101010101U * (value))

static word load_word(const char *bytes)
{
    word loaded;
    memcpy(&loaded, bytes, sizeof loaded);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    loaded = __builtin_bswap64(loaded);
#endif
    return loaded;
}

/* Sets the top bit of the first byte below limit, and perhaps of later bytes. */
static word bytes_below(word bytes, unsigned limit)
{
    return (bytes - EACH_BYTE(limit)) & ~bytes & EACH_BYTE(0x80);
}

static word special_to_read(word bytes)
{
    return bytes_below(bytes ^ EACH_BYTE('"'), 1) | bytes_below(bytes ^ EACH_BYTE('\\'), 1) |
           bytes_below(bytes, 1);
}

static word special_to_write(word bytes)
{
    word del_and_above = (bytes | (bytes + EACH_BYTE(1))) & EACH_BYTE(0x80);
    return special_to_read(bytes) | bytes_below(bytes, ' ') | del_and_above;
}

/* Copies up to the first special byte into out, which has room for all of the input. */
static inline const char *copy_plain(const char *at, const char *end, struct buf *out,
                                     word (*special)(word))
{
    const char *from = at;
    char *to = out->data + out->length;
    word found = 0;
    while (!found && end - at >= (ptrdiff_t)sizeof(word)) {
        memcpy(to + (at - from), at, sizeof(word));
        found = special(load_word(at));
        at += found ? (size_t)__builtin_ctzll(found) / 8 : sizeof(word);
    }
    for (; !found && at < end && !(special((unsigned char)*at) & 0x80); at++)
        to[at - from] = *at;
    out->length += at - from;
    return at;
}

/* The value of the \uXXXX at `at`, or -1. */
static int32_t read_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        unsigned digit = (unsigned char)at[i] - (unsigned)'0';
        unsigned letter = ((unsigned char)at[i] | 0x20U) - 'a';
        if (digit > 9 && letter > 5)
            return -1;
        unit = unit << 4 | (int32_t)(digit <= 9 ? digit : letter + 10);
    }
    return unit;
}

static const char *read_escape(const char *at, const char *end, struct buf *out)
{
    static const char meaning[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                      ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    if (end - at >= 2 && meaning[(unsigned char)at[1]]) {
        out->data[out->length++] = meaning[(unsigned char)at[1]];
        return at + 2;
    }
    int32_t code = read_unit(at, end);
    if (code < 0)
        return NULL;
    at += 6;
    if (code < 0x80) {
        out->data[out->length++] = (char)code;
        return at;
    }
    int32_t low = code >> 10 == 0xd800 >> 10 ? read_unit(at, end) : -1;
    if (low >= 0xdc00 && low <= 0xdfff) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        at += 6;
    } else if (code >= 0xd800 && code <= 0xdfff) {
        code = REPLACEMENT_CHARACTER;
    }
    text_add_code(out, code);
    return at;
}

const char *json_string_read(const char *at, const char *end, struct buf *out)
{
    if (at >= end || *at++ != '"')
        return NULL;
    buf_reserve(out, end - at);
    while (at) {
        at = copy_plain(at, end, out, special_to_read);
        /* A raw NUL is a hole that a crash left in the file. */
        if (at == end || *at == '\0')
            return NULL;
        if (*at == '"')
            return at + 1;
        at = read_escape(at, end, out);
    }
    return NULL;
}

static size_t write_special(struct buf *out, const char *at, const char *end)
{
    static const char letter[0xa0] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                      ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    static const char hex[] = "0123456789abcdef";
    uint32_t code = (unsigned char)*at;
    size_t used = code < 0x80 ? 1 : text_decode(at, end - at, &code);
    if (code >= sizeof letter)
        text_add_code(out, code);
    else if (letter[code])
        buf_add(out, (char[]){'\\', letter[code]}, 2);
    else
        buf_add(out, (char[]){'\\', 'u', '0', '0', hex[code >> 4], hex[code & 15]}, 6);
    return used;
}

void json_string_write(struct buf *out, const char *bytes, size_t length)
{
    buf_add_char(out, '"');
    for (size_t at = 0; at < length;) {
        buf_reserve(out, length - at);
        at = copy_plain(bytes + at, bytes + length, out, special_to_write) - bytes;
        if (at < length)
            at += write_special(out, bytes + at, bytes + length);
    }
    buf_add_char(out, '"');
}
