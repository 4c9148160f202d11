/* A PCRE2 regular expression over UTF-8 text. */
#ifndef REPLAY_PATTERN_H
#define REPLAY_PATTERN_H

#include <stddef.h>
#include <stdint.h>

#include "formats/base/error.h"

struct line;
struct pattern;

struct span {
    size_t start, end;
};

enum pattern_option {
    PATTERN_IGNORES_CASE = 1 << 0,
    PATTERN_ASCII = 1 << 1,     /* \w, \d and \b know no other letters and digits */
    PATTERN_USED_ONCE = 1 << 2, /* so not worth compiling to machine code */
    PATTERN_CAPTURES = 1 << 3,
    PATTERN_SHARES_NAMES = 1 << 4, /* several groups may have one */
};

/* For one thread at a time. */
struct pattern *pattern_new(const char *source, unsigned options, struct error *err);

/* Finds the first match at or after `from` in valid UTF-8. `match` may be NULL. */
bool pattern_find(struct pattern *pattern, const char *text, size_t length, size_t from,
                  struct span *match);

/* The same in a line. If a space was printed at its end, as after a prompt, that may match too. */
bool pattern_find_in_line(struct pattern *pattern, struct line *line, size_t from,
                          struct span *match);

/* The next match that is not empty, after the one in *match, which starts out zeroed. */
bool pattern_next(struct pattern *pattern, const char *text, size_t length, struct span *match);

/* With PATTERN_CAPTURES: a group of the last match, or for 0 all of it. SIZE_MAX if it is unset. */
struct span pattern_group(const struct pattern *pattern, size_t group);
struct span pattern_named_group(const struct pattern *pattern, const char *name);
size_t pattern_group_count(const struct pattern *pattern);

/* Fails if a search ever gave up, so that "no match" cannot be trusted. */
bool pattern_check(const struct pattern *pattern, struct error *err);

/* Accepts NULL. */
void pattern_free(struct pattern *pattern);

#endif
