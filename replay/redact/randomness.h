/* Tells text that a machine drew at random from text that a person wrote. */
#ifndef REPLAY_REDACT_RANDOMNESS_H
#define REPLAY_REDACT_RANDOMNESS_H

#include <stdbool.h>
#include <stddef.h>

/*
 * How often it changes between small letters, capitals, digits and symbols, other than between
 * words.
 */
size_t count_changes(const char *text, size_t length);

/* Long enough, and changing at every third character or more. */
bool looks_random(const char *text, size_t length);

/* Words that can be said, joined by - _ . / or capitals. */
bool looks_like_words(const char *text, size_t length);

/* Whether any run of letters in it is not words, or its words are very short on the whole. */
bool has_gibberish(const char *text, size_t length);

#endif
