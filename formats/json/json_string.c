#include "formats/json/json_string.h"

#include "formats/base/mem.h"
#include "formats/base/scan.h"
#include "formats/base/text.h"

enum { LONGEST_ESCAPE = 6 };

static inline scanned special_to_read(scanned bytes)
{
    return (bytes == '"') | (bytes == '\\') | (bytes == 0);
}

static inline scanned special_to_write(scanned bytes)
{
    return (bytes == '"') | (bytes == '\\') | (bytes < ' ') | (bytes == 0x7f);
}

/* Copies up to the first special byte. There is room at *to for all of the input. */
static inline const char *copy_plain(const char *at, const char *end, char **to,
                                     scanned (*special)(scanned))
{
    while (end - at >= SCAN_BYTES) {
        scanned bytes = scan_load(at);
        int plain = scan_first(special(bytes));
        memcpy(*to, &bytes, sizeof bytes);
        at += plain;
        *to += plain;
        if (plain < SCAN_BYTES)
            return at;
    }
    /* NUL counts as a special byte, so the zero padding ends the scan. */
    char last[SCAN_BYTES] = {0};
    memcpy(last, at, end - at);
    int plain = scan_first(special(scan_load(last)));
    memcpy(*to, last, plain);
    *to += plain;
    return at + plain;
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

static const char *read_code(const char *at, const char *end, char **to)
{
    int32_t code = read_unit(at, end);
    if (code < 0)
        return NULL;
    at += 6;
    int32_t low = code >> 10 == 0xd800 >> 10 ? read_unit(at, end) : -1;
    if (low >= 0xdc00 && low <= 0xdfff) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        at += 6;
    } else if (code >= 0xd800 && code <= 0xdfff) {
        code = REPLACEMENT_CHARACTER;
    }
    *to += text_encode(code, *to);
    return at;
}

static inline const char *read_escape(const char *at, const char *end, char **to)
{
    static const char meaning[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                      ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    if (end - at >= 2 && meaning[(unsigned char)at[1]]) {
        *(*to)++ = meaning[(unsigned char)at[1]];
        return at + 2;
    }
    /* A fast path for \u001b, the commonest escape in terminal output. */
    if (end - at >= 6 && memcmp(at + 1, "u001", 4) == 0 && at[5] == 'b') {
        *(*to)++ = '\033';
        return at + 6;
    }
    char *written = *to;
    at = read_code(at, end, &written);
    *to = written;
    return at;
}

const char *json_string_read(const char *at, const char *end, struct buf *out)
{
    if (at >= end || *at++ != '"')
        return NULL;
    char *to = buf_reserve(out, end - at);
    do
        at = copy_plain(at, end, &to, special_to_read);
    while (at < end && *at == '\\' && (at = read_escape(at, end, &to)));
    out->length = to - out->data;
    /* A raw NUL is a hole that a crash left in the file. */
    return at && at < end && *at == '"' ? at + 1 : NULL;
}

static inline size_t write_special(char **to, const char *at, const char *end)
{
    static const char letter[0xa0] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                      ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    static const char hex[] = "0123456789abcdef";
    uint32_t code = (unsigned char)*at;
    size_t used = code < 0x80 ? 1 : text_decode(at, end - at, &code);
    char *text = *to;
    if (code >= sizeof letter) {
        *to += text_encode(code, text);
    } else if (letter[code]) {
        text[0] = '\\';
        text[1] = letter[code];
        *to += 2;
    } else {
        memcpy(text, (char[]){'\\', 'u', '0', '0'}, 4);
        text[4] = hex[code >> 4];
        text[5] = hex[code & 15];
        *to += LONGEST_ESCAPE;
    }
    return used;
}

void json_string_write(struct buf *out, const char *bytes, size_t length)
{
    enum { BLOCK = 4096 };
    const char *end = bytes ? bytes + length : NULL;
    buf_add_char(out, '"');
    for (const char *at = bytes; at != end;) {
        const char *block_end = at + MIN(end - at, BLOCK);
        char *to = buf_reserve(out, (size_t)LONGEST_ESCAPE * (block_end - at));
        while (at < block_end &&
               (at = copy_plain(at, block_end, &to, special_to_write)) < block_end)
            at += write_special(&to, at, end);
        out->length = to - out->data;
    }
    buf_add_char(out, '"');
}

const char *json_string_end(const char *at)
{
    for (at += *at != '\0'; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at;
}
