#include "formats/base/slice.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "formats/base/text.h"
#include "formats/base/units.h"

bool slice_starts_with(struct slice text, const char *prefix)
{
    return text.length >= strlen(prefix) && strncasecmp(text.at, prefix, strlen(prefix)) == 0;
}

bool slice_ends_with(struct slice text, const char *suffix, size_t length)
{
    return text.length >= length &&
           strncasecmp(text.at + text.length - length, suffix, length) == 0;
}

bool slice_ends_with_any(struct slice text, const char *choices)
{
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (slice_ends_with(text, choices, length))
            return true;
    }
    return false;
}

bool slice_is_one_of(struct slice text, const char *choices)
{
    struct label word = {0};
    if (text.length >= sizeof word.text)
        return false;
    for (size_t i = 0; i < text.length; i++)
        word.text[i] = (char)tolower((unsigned char)text.at[i]);
    return text_choice(choices, word.text) >= 0;
}

size_t slice_span(struct slice text, int (*is_wanted)(int), const char *others)
{
    size_t count = 0;
    while (count < text.length && ((is_wanted && is_wanted((unsigned char)text.at[count])) ||
                                   is_among(text.at[count], others)))
        count++;
    return count;
}

bool slice_has_any(struct slice text, int (*is_wanted)(int))
{
    for (size_t i = 0; i < text.length; i++)
        if (is_wanted((unsigned char)text.at[i]))
            return true;
    return false;
}

bool slice_skip(struct slice *text, const char *prefix)
{
    if (!slice_starts_with(*text, prefix))
        return false;
    *text = (struct slice){text->at + strlen(prefix), text->length - strlen(prefix)};
    return true;
}

bool slice_skip_spaces(struct slice *text)
{
    size_t count = slice_span(*text, NULL, " \t");
    *text = (struct slice){text->at + count, text->length - count};
    return count > 0;
}
