/* Rules out a regular expression by the literal text that every match of it must have. */
#ifndef REPLAY_PATTERN_LITERALS_H
#define REPLAY_PATTERN_LITERALS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the text to be searched may have these bytes, in any ASCII case. */
typedef bool literal_test(void *user, const char *literal, size_t length);

/* The source is a valid one of PCRE2. One with rare syntax may always match. */
bool pattern_may_match(const char *source, bool ignores_case, literal_test *may_have, void *user);

#endif
