/*
 * Cuts output into blocks: a headline and what belongs to it, such as a diagnostic with its source,
 * a traceback, or a failed test with its assertion.
 */
#ifndef REPLAY_CAUSE_BLOCKS_H
#define REPLAY_CAUSE_BLOCKS_H

#include "replay/cause/output_lines.h"

struct block {
    struct output_line *first, *end;
    struct output_line *headline; /* says what is wrong */
    struct output_line *title;    /* names what failed; or NULL */
    struct output_line *place;    /* names the file; or NULL */

    /* They point into those lines, and may be empty. */
    struct slice file, test;
    long line; /* 0 if it is not known */

    enum cause_kind kind;
    int weight; /* of its heaviest line */
    double score;
};

/* The first block that begins at `from` or later, of lines that have their scores. */
struct block block_read(struct output_line *from, struct output_line *end);

/* Fills in its place and its test. It may take the line that names the file from before it. */
void block_locate(struct block *block, struct output_line *earliest, struct rule_matcher *matcher);

#endif
