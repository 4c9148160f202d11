/* How a run, a command or a step of a CI job ended. */
#ifndef FORMATS_OUTCOME_H
#define FORMATS_OUTCOME_H

#include <stdbool.h>

#define OUTCOMES                                                                                   \
    "unknown|passed|skipped|tolerated|interrupted|no-match|failed|killed|cancelled|timeout"

enum outcome {
    OUTCOME_UNKNOWN,
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_TOLERATED,   /* it failed, and the job was allowed to pass */
    OUTCOME_INTERRUPTED, /* by Ctrl-C or Ctrl-Z, or by quitting a pager */
    OUTCOME_NO_MATCH,    /* a search that found nothing */

    /* Failures. If a log states several, the last of these explains the others. */
    OUTCOME_FAILED,
    OUTCOME_KILLED,
    OUTCOME_CANCELLED,
    OUTCOME_TIMEOUT,
};

static inline bool outcome_is_failure(enum outcome outcome)
{
    return outcome >= OUTCOME_FAILED;
}

/* A negative status is not known. */
static inline enum outcome outcome_of_status(int status)
{
    return status < 0 ? OUTCOME_UNKNOWN : status == 0 ? OUTCOME_PASSED : OUTCOME_FAILED;
}

#endif
