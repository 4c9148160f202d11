/* Finds the kinds' anchors in one quick scan, so that a pattern runs only where it can match. */
#ifndef REPLAY_REDACT_KEYWORDS_H
#define REPLAY_REDACT_KEYWORDS_H

#include "replay/redact/secret_kinds.h"

struct anchors;

struct anchors *anchors_new(void);

/* Accepts NULL. */
void anchors_free(struct anchors *anchors);

/* A bit for each kind that has an anchor in the text, which must have a NUL after it. */
uint64_t anchors_find(const struct anchors *anchors, const char *text, size_t length);

#endif
