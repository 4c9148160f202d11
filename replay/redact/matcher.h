/* The patterns that a user asked for, run on one text. Each thread needs a matcher of its own. */
#ifndef REPLAY_REDACT_MATCHER_H
#define REPLAY_REDACT_MATCHER_H

#include "formats/base/buf.h"
#include "formats/base/words.h"
#include "replay/redact/secret_kinds.h"

struct redact_options {
    struct words patterns;
    struct words spared; /* a match that one of these touches is left alone */
    bool secrets;        /* the built-in kinds */
};

static inline bool redact_is_wanted(const struct redact_options *options)
{
    return options->secrets || options->patterns.count > 0;
}

struct matcher;

/* NULL if a pattern is invalid. */
struct matcher *matcher_new(const struct redact_options *options, struct error *err);

/* Accepts NULL. */
void matcher_free(struct matcher *matcher);

struct match {
    struct span span;
    unsigned kind;
};

/* Texts are valid UTF-8 with a NUL after them. The matches are borrowed until the next call. */
size_t matcher_find(struct matcher *matcher, const struct buf *text, const struct match **matches);

enum ending { HAS_NO_MATCH, HAS_MATCHES, MAY_RUN_ON };

/* For a part of a longer text: whether a built-in kind could match differently with the rest. */
enum ending matcher_judge_end(struct matcher *matcher, const struct buf *text);

/* Whether the text has something that a built-in kind begins with or holds. */
bool matcher_sees_keyword(const struct matcher *matcher, const struct buf *text);

/* The same of the text last given to matcher_find. */
bool matcher_saw_keyword(const struct matcher *matcher);

bool matcher_spares(struct matcher *matcher, const struct buf *text, struct span span);
bool matcher_has_own_patterns(const struct matcher *matcher);

/* Fails if a search ever gave up, so that "no match" cannot be trusted. */
bool matcher_check(const struct matcher *matcher, struct error *err);

#endif
