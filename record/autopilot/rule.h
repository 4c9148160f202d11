/* One rule of a policy: which questions it is for, and what is done about them. */
#ifndef RECORD_AUTOPILOT_RULE_H
#define RECORD_AUTOPILOT_RULE_H

#include "formats/config/config.h"
#include "record/prompt/question.h"
#include "replay/pattern.h"

#define ACTIONS "send|enter|yes|keys|credential|decider|confirm|forbid|ignore"

enum action {
    ACTION_SEND,
    ACTION_ENTER,
    ACTION_YES,
    ACTION_KEYS,
    ACTION_CREDENTIAL,
    ACTION_DECIDER,
    ACTION_CONFIRM, /* from here on, nothing is typed */
    ACTION_FORBID,
    ACTION_IGNORE,
};

struct rule {
    const struct config_layer *layer;
    const cJSON *json;
    char *name;
    bool is_disabled;
    enum action action;
    struct pattern *match; /* NULL if the class alone decides */
    int uses_left;
};

/* The question, as rules see it. */
struct prompt_text {
    enum question_class class;
    bool defaults_to_yes;
    struct buf line, screen;
    struct buf context; /* what was printed since the last answer */
};

/* Free it even if this fails. */
bool rule_read(struct rule *rule, const struct config_layer *layer, const cJSON *json,
               struct error *err);

bool rule_matches(const struct rule *rule, const struct prompt_text *prompt_text);

static inline bool rule_answers(const struct rule *rule)
{
    return rule->action < ACTION_CONFIRM;
}

void rule_free(struct rule *rule);

#endif
