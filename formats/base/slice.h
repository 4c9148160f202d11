/*
 * A borrowed piece of text that need not end in NUL. Comparisons ignore the case of ASCII letters.
 */
#ifndef FORMATS_BASE_SLICE_H
#define FORMATS_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>

struct slice {
    const char *at;
    size_t length;
};

bool slice_starts_with(struct slice text, const char *prefix);
bool slice_ends_with(struct slice text, const char *suffix, size_t length);

/* The choices read "one|two|three", in small letters. */
bool slice_ends_with_any(struct slice text, const char *choices);
bool slice_is_one_of(struct slice text, const char *choices);

/* How many leading bytes pass is_wanted, which may be NULL, or are among `others`. */
size_t slice_span(struct slice text, int (*is_wanted)(int), const char *others);
bool slice_has_any(struct slice text, int (*is_wanted)(int));

/* Both move the start of the text forward, and tell whether they did. */
bool slice_skip(struct slice *text, const char *prefix);
bool slice_skip_spaces(struct slice *text);

#endif
