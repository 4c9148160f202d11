/* Finds the kinds' keywords in one quick scan, so that a pattern runs only where it can match. */
#ifndef REPLAY_REDACT_KEYWORDS_H
#define REPLAY_REDACT_KEYWORDS_H

#include "replay/redact/secret_kinds.h"

struct keywords;

struct keywords *keywords_new(void);

/* Accepts NULL. */
void keywords_free(struct keywords *keywords);

/* A bit for each kind that has a keyword in the text, which must have a NUL after it. */
uint64_t keywords_find(const struct keywords *keywords, const char *text, size_t length);

#endif
