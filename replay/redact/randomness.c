#include "replay/redact/randomness.h"

#include <ctype.h>
#include <string.h>

enum character_class { SMALL, CAPITAL, DIGIT, JOINER, OTHER };

enum { SHORTEST_RANDOM = 12, MAX_CONSONANTS = 5 };

static enum character_class class_of(char c)
{
    unsigned char byte = c;
    if (islower(byte) || byte >= 0x80)
        return SMALL;
    if (isupper(byte))
        return CAPITAL;
    if (isdigit(byte))
        return DIGIT;
    return c == '-' || c == '_' || c == '.' || c == '/' || c == ' ' ? JOINER : OTHER;
}

/* A capital and three small letters, as in the middle of an identifier. */
static bool begins_word(const char *text, size_t length)
{
    return length > 3 && class_of(text[0]) == CAPITAL && class_of(text[1]) == SMALL &&
           class_of(text[2]) == SMALL && class_of(text[3]) == SMALL;
}

size_t count_changes(const char *text, size_t length)
{
    size_t changes = 0;
    for (size_t i = 1; i < length; i++) {
        enum character_class before = class_of(text[i - 1]);
        enum character_class now = class_of(text[i]);
        bool in_word = begins_word(text + i - 1, length - i + 1) ||
                       (before == SMALL && begins_word(text + i, length - i));
        changes += before != now && before != JOINER && now != JOINER && !in_word;
    }
    return changes;
}

bool looks_random(const char *text, size_t length)
{
    return length >= SHORTEST_RANDOM && 3 * count_changes(text, length) >= length;
}

static bool is_vowel(char c)
{
    return c && strchr("aeiouy", tolower((unsigned char)c));
}

/*
 * The length of the word at `text`, which is small letters after at most one capital, or capitals.
 */
static size_t measure_word(const char *text, size_t length)
{
    size_t end = 1;
    bool in_capitals = length > 1 && class_of(text[0]) == CAPITAL && class_of(text[1]) == CAPITAL;
    while (end < length && class_of(text[end]) == (in_capitals ? CAPITAL : SMALL))
        end++;
    return end;
}

bool looks_like_words(const char *text, size_t length)
{
    size_t letters = 0;
    size_t vowels = 0;
    size_t humps = 0; /* words that only a capital sets apart */
    for (size_t at = 0; at < length;) {
        enum character_class first = class_of(text[at]);
        if (first == JOINER) {
            at++;
            continue;
        }
        if (first != SMALL && first != CAPITAL)
            return false;
        size_t end = at + measure_word(text + at, length - at);
        bool is_hump = at > 0 && class_of(text[at - 1]) != JOINER;
        if (is_hump && (first == SMALL || end == at + 1))
            return false;
        humps += is_hump;
        for (size_t consonants = 0; at < end; at++, letters++) {
            vowels += is_vowel(text[at]);
            consonants = is_vowel(text[at]) ? 0 : consonants + 1;
            if (consonants > MAX_CONSONANTS)
                return false;
        }
    }
    bool is_spaced_out = humps == 0 && letters < length;
    return 4 * humps <= letters &&
           (is_spaced_out || letters < SHORTEST_RANDOM || 4 * vowels >= letters);
}

static size_t count_words(const char *text, size_t length)
{
    size_t words = 0;
    for (size_t at = 0; at < length; at += measure_word(text + at, length - at))
        words++;
    return words;
}

bool has_gibberish(const char *text, size_t length)
{
    size_t words = 0;
    size_t letters = 0;
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && class_of(text[end]) <= CAPITAL)
            end++;
        if (!looks_like_words(text + start, end - start))
            return true;
        words += count_words(text + start, end - start);
        letters += end - start;
    }
    return 7 * words > 2 * letters;
}
