/* Applies a policy to a question. Every check that keeps a rule from doing harm is here. */
#ifndef RECORD_AUTOPILOT_RULE_RESULT_H
#define RECORD_AUTOPILOT_RULE_RESULT_H

#include "record/autopilot/policy.h"

struct rule_result {
    enum action action; /* ACTION_CONFIRM also if nothing knows the question */
    struct rule *rule;  /* or NULL */
    char danger[64];    /* a danger word in the question or its context, or "" */
};

struct rule_result rule_result_for(struct policy *policy, const struct prompt_text *prompt_text);

/* Reads it off the screen. Its context begins below the row with that id, or a screen higher up. */
void prompt_text_read(struct prompt_text *prompt_text, const struct screen *screen,
                      struct question question, uint64_t answered_row);

void prompt_text_free(struct prompt_text *prompt_text);

#endif
