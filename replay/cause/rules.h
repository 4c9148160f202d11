/* The shapes of the lines that common tools print, and what each says about a failure. */
#ifndef REPLAY_CAUSE_RULES_H
#define REPLAY_CAUSE_RULES_H

#include <stddef.h>

#define CAUSE_KINDS                                                                                \
    "other|compile|link|test|lint|exception|crash|dependency|network|resource|timeout"
enum cause_kind {
    KIND_OTHER,
    KIND_COMPILE,
    KIND_LINK,
    KIND_TEST,
    KIND_LINT,
    KIND_EXCEPTION,
    KIND_CRASH,
    KIND_DEPENDENCY,
    KIND_NETWORK,
    KIND_RESOURCE,
    KIND_TIMEOUT,
};

/* A line's part in a block, which is a headline and what belongs to it. */
enum role {
    ROLE_MESSAGE, /* says what is wrong */
    ROLE_TITLE,   /* names what failed; the message is indented under it, or is the next line */
    ROLE_SECTION, /* the same, but its block goes on to the next title or summary */
    ROLE_LISTING, /* names a failed test, whose details may stand elsewhere */
    ROLE_INTRO,   /* belongs to the message after it */
    ROLE_DETAIL,  /* belongs to the message before it */
    ROLE_QUOTE,   /* source code or a diff */
    ROLE_FRAME,   /* of a stack */
    ROLE_CHAIN,   /* joins two exceptions */
    ROLE_WRAPPER, /* passes on the failure of something else, or counts failures */
    ROLE_WARNING,
    ROLE_ROUTINE, /* progress, an echoed command, or a test that passed */
    ROLE_SUCCESS, /* sums up a run that passed */
};

/*
 * From these weights on, a line is an error and not just a common word; and a cause beyond a guess.
 */
enum { ERROR_WEIGHT = 4, SURE_WEIGHT = 6 };

struct rule {
    enum role role;
    enum cause_kind kind;
    int weight; /* as evidence that the line is the cause, from -10 to 10 */

    /*
     * For the line without its indentation and any prefix of line_prefix. It may capture `file`,
     * `line` and `test`.
     */
    const char *pattern;
};

/* The first that matches a line counts. tests/data/causes/rules.txt has a sample of each. */
extern const struct rule rules[];
extern const size_t rule_count;
enum { MAX_RULES = 128 };

/* For a line that its place or its colour shows to be a command. */
extern const struct rule echoed_command;

/*
 * Times and tags that loggers and wrappers put before lines. It captures `bad` for an error's tag.
 */
extern const char line_prefix[];

/* Matches a stack frame or a file that is not the user's own. */
extern const char foreign_code[];

#endif
