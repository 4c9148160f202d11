/* A program that is shown a question, and prints what to do about it. */
#ifndef RECORD_AUTOPILOT_DECIDER_H
#define RECORD_AUTOPILOT_DECIDER_H

#include "formats/base/job.h"
#include "record/autopilot/rule_result.h"
#include "record/prompt/prompt_watch.h"

enum decision { DECIDED_NOTHING, DECIDED_SEND, DECIDED_ENTER, DECIDED_CANCEL, DECIDED_WAIT };

/* Zeroed can be freed. */
struct decider {
    struct job job;

    enum decision decision;
    const char *text; /* to send */
    struct error err; /* why nothing was decided */
};

void decider_begin(struct decider *decider, struct session *session, const struct policy *policy,
                   const struct rule_result *result, struct question question);

/* Never blocks. Returns when to call again, or 0 once there is a decision. */
micros decider_advance(struct decider *decider);

void decider_free(struct decider *decider);

#endif
