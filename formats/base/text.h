/* UTF-8, on top of utf8proc. Each byte that is not valid UTF-8 reads as U+FFFD. */
#ifndef FORMATS_BASE_TEXT_H
#define FORMATS_BASE_TEXT_H

#include "formats/base/buf.h"
#include "formats/base/units.h"

enum { REPLACEMENT_CHARACTER = 0xfffd, UTF8_MAX = 4 };

#define UTF8_BOM "\xef\xbb\xbf"

/* Reads one character from length > 0 bytes and returns how many it took. */
size_t text_decode(const char *bytes, size_t length, uint32_t *code);

/* Writes up to UTF8_MAX bytes, and returns how many. */
size_t text_encode(uint32_t code, char *bytes);
void text_add_code(struct buf *out, uint32_t code);

static inline size_t text_code_length(uint32_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/* How many bytes at the end begin a character that they do not finish. */
size_t text_unfinished(const char *bytes, size_t length);

bool text_is_valid(const char *bytes, size_t length);

/*
 * Drops a byte order mark, and gives line feeds to lines that all end in CR alone. Tells if the
 * rest is a C string of valid UTF-8, as a text file is.
 */
bool text_take_file(struct buf *content);

/* Valid, and with no control character. */
bool text_is_one_line(const char *bytes, size_t length);

/* Appends text with control characters spelled out (\x1b), so that it cannot act on a terminal. */
void text_add_printable(struct buf *out, const char *text);

/* The same, with a sign for each line break and a space for each tab. */
void text_add_on_one_line(struct buf *out, const char *text);

void text_add_base64(struct buf *out, const char *bytes, size_t length);

/* Appends random hex digits that nobody can guess. */
bool text_add_token(struct buf *out, struct error *err);

/* Appends the bytes. Padding and white space may come anywhere. False at any other character. */
bool text_decode_base64(struct buf *out, const char *text);

/* Appends bytes with U+FFFD for what is invalid, and leaves a NUL after them. */
void text_add_valid(struct buf *out, const char *bytes, size_t length);

static inline bool is_continuation_byte(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static inline bool is_among(char c, const char *characters)
{
    return c && strchr(characters, c);
}

static inline void text_trim_end(struct buf *text, const char *characters)
{
    while (text->length > 0 && is_among(text->data[text->length - 1], characters))
        text->length--;
}

bool text_starts_with(const char *text, const char *prefix);

/* What follows the prefix, or NULL if the text is NULL or does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* The text after its byte order mark, if it has one. */
static inline const char *text_skip_bom(const char *text)
{
    return text_after(text, UTF8_BOM) ? text + strlen(UTF8_BOM) : text;
}

/* Ignores case, as it serves file endings. */
bool text_ends_with(const char *text, const char *suffix);

/* The index of word in "one|two|three", ignoring case; or -1. */
int text_choice(const char *choices, const char *word);

/* How many bytes must be added, dropped, changed or swapped with the next. For short texts. */
int text_edit_distance(const char *a, const char *b);

/* The word at that index, which must exist. */
struct label text_nth_choice(const char *choices, int index);

/* Appends "one|two|three" as prose, each with the prefix, and `last` in place of the last comma. */
void text_add_choices(struct buf *out, const char *choices, const char *prefix, const char *last);

#endif
