/*
 * The lines in which a cause is looked for, with what is known of each. Of a long output they are
 * its end and the pages that have the worst errors, so that time and memory are bounded.
 */
#ifndef REPLAY_CAUSE_OUTPUT_LINES_H
#define REPLAY_CAUSE_OUTPUT_LINES_H

#include "replay/analysis/analysis.h"

/* Blank lines are left out. */
struct output_line {
    char *text;
    struct rule_match match;
    uint64_t shape; /* a hash that numbers and ids do not change */
    micros time;
    long log_line;
    uint64_t chars_before, chars_after;
    struct moment shown; /* when it was on the screen, with what follows it */
    uint64_t shown_bytes;
    bool is_red;
    bool is_after_blank, is_after_gap; /* a gap is output that was not read */
    bool is_in_good_run;

    /* For the ranking. */
    const struct command *command;
    double score;
};

/* Zeroed is empty. */
struct output_lines {
    struct output_line *items;
    size_t count, capacity;
    struct rule_matcher *matcher;
    struct player player;
};

/* Adds the masked lines of a command that lie in the range. Commands should come in their order. */
bool output_lines_read(struct output_lines *lines, struct recording *recording,
                       const struct error_pages *pages, const struct command *command,
                       struct range range, struct error *err);

/* Adds the lines of a text. Their counts of characters are those of its bytes. */
void output_lines_add_text(struct output_lines *lines, const char *text,
                           const struct command *command);

/* Sets `is_in_good_run`. */
bool output_lines_compare(struct output_lines *lines, struct recording *good, struct error *err);

void output_lines_free(struct output_lines *lines);

/* Unlike a rule or a row of numbers. */
bool line_has_words(const struct output_line *line);

uint64_t shape_of(const char *text);

/* A line that no rule knows is a message without weight. */
static inline enum role role_of(const struct output_line *line)
{
    return line->match.rule ? line->match.rule->role : ROLE_MESSAGE;
}

static inline int weight_of(const struct output_line *line)
{
    return line->match.rule ? line->match.rule->weight : 0;
}

static inline const char *body_of(const struct output_line *line)
{
    return line->text + line->match.body;
}

#endif
