#include "export/demo/tape_words.h"

#include <ctype.h>

#include "formats/base/text.h"

#define DIGITS "0123456789."
#define IN_BARE_WORDS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_/%"

static void advance(struct tape_words *words, size_t count)
{
    for (; count > 0 && *words->rest; count--, words->rest++)
        words->line += words->rest[0] == '\n' || (words->rest[0] == '\r' && words->rest[1] != '\n');
}

static size_t measure_pattern(const char *text)
{
    size_t length = 0;
    while (text[length] && !is_among(text[length], "/\r\n"))
        length += 1 + (text[length] == '\\' && text[length + 1]);
    return length;
}

static struct tape_word read_word(struct tape_words *words)
{
    for (advance(words, strspn(words->rest, " \t\r\n")); *words->rest == '#';) {
        advance(words, strcspn(words->rest, "\r\n"));
        advance(words, strspn(words->rest, " \t\r\n"));
    }
    const char *at = words->rest;
    struct tape_word word = {TAPE_END, at, 0, words->line};
    uint32_t code;
    if (is_among(*at, "\"'`")) {
        /* A quote that is not closed ends with its line. */
        word = (struct tape_word){TAPE_QUOTED, at + 1,
                                  strcspn(at + 1, (char[]){*at, '\r', '\n', 0}), word.line};
    } else if (*at == '/') {
        word = (struct tape_word){TAPE_PATTERN, at + 1, measure_pattern(at + 1), word.line};
    } else if (*at == '{') {
        word.kind = TAPE_JSON;
        word.length = strchr(at, '}') ? strcspn(at, "}") + 1 : strlen(at);
    } else if (isdigit((unsigned char)(*at == '.' ? at[1] : *at))) {
        word.kind = TAPE_NUMBER;
        word.length = strspn(at, DIGITS);
    } else if (isalpha((unsigned char)*at) || *at == '.') {
        word.kind = TAPE_BARE;
        word.length = strspn(at, IN_BARE_WORDS);
    } else if (*at) {
        word.kind = TAPE_SIGN;
        word.length = text_decode(at, strnlen(at, UTF8_MAX), &code);
    }
    advance(words, word.start == at ? word.length : word.length + 2);
    return word;
}

void tape_words_open(struct tape_words *words, const char *text)
{
    *words = (struct tape_words){text, .line = 1};
    words->next = read_word(words);
}

struct tape_word tape_words_take(struct tape_words *words)
{
    struct tape_word word = words->next;
    words->next = read_word(words);
    return word;
}

bool tape_word_is(struct tape_word word, const char *choices)
{
    while (*choices && (word.kind == TAPE_BARE || word.kind == TAPE_SIGN)) {
        size_t length = strcspn(choices, "|");
        if (length == word.length && memcmp(choices, word.start, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

bool tape_words_accept(struct tape_words *words, const char *word)
{
    bool is_there = tape_word_is(words->next, word);
    if (is_there)
        tape_words_take(words);
    return is_there;
}

char *tape_word_text(struct tape_word word)
{
    return mem_string_part(word.start, word.length);
}
