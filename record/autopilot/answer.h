/* Types the autopilot's answers through the usual operations, and logs them. */
#ifndef RECORD_AUTOPILOT_ANSWER_H
#define RECORD_AUTOPILOT_ANSWER_H

#include "record/autopilot/rule_result.h"
#include "record/ops/ops.h"

#define AUTOPILOT "autopilot"

struct answerer {
    struct tasks *tasks;
    struct caller caller;
    uint64_t task;
    bool is_typing;
    micros began;
    uint64_t inputs; /* the session's count, if nobody else has typed */
    cJSON *entry;    /* to be logged if the task succeeds */
};

/* It must not be moved. */
void answerer_open(struct answerer *answerer, struct tasks *tasks);

void answer_by_rule(struct answerer *answerer, struct rule *rule,
                    const struct prompt_text *prompt_text);

/* The text, and Enter. */
void answer_by_decider(struct answerer *answerer, const char *text);

/* Logs why the question is left to someone else. */
void answer_nothing(struct session *session, const char *why);

/* Drops what has not been typed yet. */
void answerer_stop(struct answerer *answerer);

#endif
