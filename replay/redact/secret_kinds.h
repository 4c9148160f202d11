/* The kinds of credentials that --redact-secrets knows. */
#ifndef REPLAY_REDACT_SECRET_KINDS_H
#define REPLAY_REDACT_SECRET_KINDS_H

#include "replay/pattern.h"

struct secret_kind {
    const char *name;
    /* "one|two", each of three bytes or more. Every match holds one, in whatever case. */
    const char *keywords;
    const char *regex; /* \K leaves the label before a value readable */
    /* Moves the match onto the value, or refuses it. NULL where the value's shape says it all. */
    bool (*refine)(const char *text, size_t length, struct span *match);
};

/* A set of kinds is one word. Those that are KIND_BITS apart share a bit, which costs only time. */
enum { MAX_KINDS = 128, KIND_BITS = 64 };

/* The more particular ones come first. */
extern const struct secret_kind secret_kinds[];
extern const size_t kind_count;

/* Numbers beyond the table. */
enum { KIND_KEY_BLOCK = MAX_KINDS, KIND_OWN };

/* Whether the text has a part of a kind that may match only hundreds of characters away. */
bool kind_may_match_late(const char *text);

const char *kind_name(unsigned kind);

/* Whether its values are generated, so that any piece of one must be masked. */
bool kind_is_generated(unsigned kind);

#endif
