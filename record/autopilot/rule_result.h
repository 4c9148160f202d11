/* What a policy makes of a question. All that keeps a rule from doing harm is here. */
#ifndef RECORD_AUTOPILOT_RULE_RESULT_H
#define RECORD_AUTOPILOT_RULE_RESULT_H

#include "record/autopilot/policy.h"

struct verdict {
    enum action action; /* ACTION_CONFIRM also if nothing knows the question */
    struct rule *rule;  /* or NULL */
    char danger[64];    /* a danger word in the question or its context, or "" */
};

struct verdict verdict_on(struct policy *policy, const struct asking *asking);

/* Reads it off the screen. Its context begins below the row with that id, or a screen higher up. */
void asking_read(struct asking *asking, const struct screen *screen, struct question question,
                 uint64_t answered_row);

void asking_free(struct asking *asking);

#endif
