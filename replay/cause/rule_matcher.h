/*
 * Finds the rule that a line matches. A pattern is compiled and run only for lines that hold one of
 * its literals, which are worked out from the pattern itself.
 */
#ifndef REPLAY_CAUSE_RULE_MATCHER_H
#define REPLAY_CAUSE_RULE_MATCHER_H

#include "formats/base/slice.h"
#include "replay/cause/rules.h"

struct rule_matcher;

struct rule_match {
    const struct rule *rule; /* NULL if none matches */
    int body;                /* where the text begins, after any prefix and indentation */
    int indent;              /* after the prefix */
    bool has_error_tag;      /* in the prefix, such as "[ERROR]" */
};

struct rule_matcher *rule_matcher_new(void);

/* Accepts NULL. */
void rule_matcher_free(struct rule_matcher *matcher);

/*
 * A quick look for the literals of the rules from ERROR_WEIGHT on. Any byte may stand for what
 * is not ASCII. It misses rules that have no literal.
 */
bool rule_matcher_may_be_error(const struct rule_matcher *matcher, struct slice text);

/* The text is valid UTF-8. */
struct rule_match rule_matcher_find(struct rule_matcher *matcher, struct slice text);

/* A group of the last match, in the same text; empty if the rule did not capture it. */
struct slice rule_matcher_group(const struct rule_matcher *matcher, const char *name);

bool rule_matcher_is_foreign(struct rule_matcher *matcher, struct slice text);

#endif
