/* How likely each line is, by itself and by where it stands, to tell the cause of a failure. */
#ifndef REPLAY_CAUSE_SCORES_H
#define REPLAY_CAUSE_SCORES_H

#include "replay/cause/output_lines.h"

/* The output of one command, or of a job with all its steps. */
struct judged_output {
    struct output_line *first, *end; /* each with its command or step */
    struct rule_matcher *matcher;
    bool has_failed; /* so something must be the cause, however weak its evidence */
    bool has_good_run;
};

/* Sets each line's `score`, in the units of a rule's weight. */
void scores_set(const struct judged_output *output);

#endif
