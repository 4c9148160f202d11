#include "formats/base/text.h"

#include <errno.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>
#include <utf8proc.h>

size_t text_decode(const char *bytes, size_t length, uint32_t *code)
{
    utf8proc_int32_t decoded;
    utf8proc_ssize_t used = utf8proc_iterate((const utf8proc_uint8_t *)bytes,
                                             (utf8proc_ssize_t)MIN(length, UTF8_MAX), &decoded);
    *code = used > 0 ? (uint32_t)decoded : REPLACEMENT_CHARACTER;
    return used > 0 ? (size_t)used : 1;
}

size_t text_encode(uint32_t code, char *bytes)
{
    return utf8proc_encode_char((utf8proc_int32_t)code, (utf8proc_uint8_t *)bytes);
}

void text_add_code(struct buf *out, uint32_t code)
{
    char *end = buf_reserve(out, UTF8_MAX);
    out->length += text_encode(code, end);
}

size_t text_unfinished(const char *bytes, size_t length)
{
    for (size_t back = 1; back < UTF8_MAX && back <= length; back++) {
        unsigned char byte = bytes[length - back];
        if (!is_continuation_byte((char)byte))
            return (size_t)utf8proc_utf8class[byte] > back ? back : 0;
    }
    return 0;
}

bool text_is_valid(const char *bytes, size_t length)
{
    for (size_t at = 0, used; at < length; at += used) {
        uint32_t code;
        used = text_decode(bytes + at, length - at, &code);
        if (code == REPLACEMENT_CHARACTER && used == 1)
            return false;
    }
    return true;
}

bool text_take_file(struct buf *content)
{
    const char *text = buf_string(content);
    buf_drop(content, text_skip_bom(text) - text);
    if (!strchr(buf_string(content), '\n'))
        for (char *cr = content->data; (cr = strchr(cr, '\r'));)
            *cr = '\n';
    return strlen(buf_string(content)) == content->length && text_is_valid(text, content->length);
}

void text_add_valid(struct buf *out, const char *bytes, size_t length)
{
    uint32_t code;
    for (size_t at = 0; at < length; text_add_code(out, code))
        at += text_decode(bytes + at, length - at, &code);
    buf_string(out);
}

bool text_is_one_line(const char *bytes, size_t length)
{
    uint32_t code = ' ';
    for (size_t at = 0; at < length && utf8proc_category((int32_t)code) != UTF8PROC_CATEGORY_CC;)
        at += text_decode(bytes + at, length - at, &code);
    return utf8proc_category((int32_t)code) != UTF8PROC_CATEGORY_CC && text_is_valid(bytes, length);
}

void text_add_printable(struct buf *out, const char *text)
{
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code;
        at += text_decode(text + at, length - at, &code);
        if (code < 0x20 || (code >= 0x7f && code < 0xa0))
            buf_printf(out, "\\x%02x", code);
        else
            text_add_code(out, code);
    }
}

void text_add_base64(struct buf *out, const char *bytes, size_t length)
{
    size_t encoded = BASE64_ENCODE_RAW_LENGTH(length);
    base64_encode_raw(buf_reserve(out, encoded), length, (const uint8_t *)bytes);
    out->length += encoded;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t tail = strlen(suffix);
    return length >= tail && strcasecmp(text + length - tail, suffix) == 0;
}

int text_choice(const char *choices, const char *word)
{
    for (int place = 0; *choices; place++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(word) && strncasecmp(choices, word, length) == 0)
            return place;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

bool text_decode_base64(struct buf *out, const char *text)
{
    for (size_t length; *text; text += length + strspn(text + length, "=")) {
        struct base64_decode_ctx decoder;
        size_t decoded;
        length = strcspn(text, "=");
        base64_decode_init(&decoder);
        if (!base64_decode_update(&decoder, &decoded,
                                  (uint8_t *)buf_reserve(out, BASE64_DECODE_LENGTH(length)), length,
                                  text))
            return false;
        out->length += decoded;
    }
    return true;
}

bool text_add_token(struct buf *out, struct error *err)
{
    uint8_t secret[24];
    if (getentropy(secret, sizeof secret) != 0)
        return fail(err, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof secret; i++)
        buf_printf(out, "%02x", secret[i]);
    return true;
}

void text_add_choices(struct buf *out, const char *choices, const char *prefix, const char *last)
{
    for (const char *at = choices; *at; at += *at == '|') {
        int length = (int)strcspn(at, "|");
        buf_printf(out, "%s%s%.*s",
                   at == choices ? ""
                   : at[length]  ? ", "
                                 : last,
                   prefix, length, at);
        at += length;
    }
}

void text_add_on_one_line(struct buf *out, const char *text)
{
    struct buf line = {0};
    for (; *text; text++) {
        if (*text == '\n')
            buf_add_string(&line, " ↵ ");
        else
            buf_add_char(&line, (char)(*text == '\t' ? ' ' : *text));
    }
    text_add_printable(out, buf_string(&line));
    buf_free(&line);
}

struct label text_nth_choice(const char *choices, int index)
{
    struct label word;
    for (; index > 0; index--)
        choices = strchr(choices, '|') + 1;
    snprintf(word.text, sizeof word.text, "%.*s", (int)strcspn(choices, "|"), choices);
    return word;
}

int text_edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b) + 1;
    int *rows = mem_alloc(3 * width, sizeof *rows);
    size_t i = 0;
    for (size_t k = 0; k < width; k++)
        rows[k] = (int)k;
    for (; a[i]; i++) {
        const int *above = rows + i % 3 * width;
        const int *two_above = rows + (i + 2) % 3 * width;
        int *row = rows + (i + 1) % 3 * width;
        row[0] = (int)i + 1;
        for (size_t k = 1; k < width; k++) {
            row[k] = MIN(above[k - 1] + (a[i] != b[k - 1]), MIN(above[k], row[k - 1]) + 1);
            if (i > 0 && k > 1 && a[i] == b[k - 2] && a[i - 1] == b[k - 1])
                row[k] = MIN(row[k], two_above[k - 2] + 1);
        }
    }
    int distance = rows[i % 3 * width + width - 1];
    free(rows);
    return distance;
}
