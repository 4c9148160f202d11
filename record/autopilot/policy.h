/* The layers of configuration as the autopilot sees them: merged, checked and compiled. */
#ifndef RECORD_AUTOPILOT_POLICY_H
#define RECORD_AUTOPILOT_POLICY_H

#include "formats/base/words.h"
#include "formats/config/config.h"
#include "record/autopilot/rule.h"

struct policy_plan {
    struct config_plan config;
    const char *decider; /* the default one's command, or NULL */
    micros timeout;      /* counts if it is above 0 */
};

/* It must not be moved. Zeroed can be freed. */
struct policy {
    struct config_layer built_in;
    struct config config;
    cJSON *merged; /* as `config show` prints it */

    struct rule *rules; /* in the order in which they are tried */
    size_t rule_count, rule_capacity;
    struct pattern **dangers;
    size_t danger_count;
    struct words secret_variables; /* that its credentials are in */
};

/* Free it even if this fails. */
bool policy_load(struct policy *policy, const struct policy_plan *plan, struct error *err);

/* Of the rule's decider, or for NULL of the default one; NULL if there is none. */
const cJSON *policy_decider(const struct policy *policy, const struct rule *rule);

/* How long a question may go unanswered, and whether the command is cancelled then. */
micros policy_timeout(const struct policy *policy);
bool policy_cancels(const struct policy *policy);

void policy_free(struct policy *policy);

#endif
