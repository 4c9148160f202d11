/* Whether a line of output looks like an error. It is a guess, made to pass over "0 errors". */
#ifndef REPLAY_ANALYSIS_ERROR_WORDS_H
#define REPLAY_ANALYSIS_ERROR_WORDS_H

#include "formats/base/buf.h"

struct error_words;

struct error_words *error_words_new(void);

/* Accepts NULL. */
void error_words_free(struct error_words *words);

/* A quick look, which is never false for an error. Any byte may stand for what is not ASCII. */
bool error_words_may_match(const struct error_words *words, const char *text, size_t length);

bool error_words_match(struct error_words *words, const struct buf *line);

#endif
