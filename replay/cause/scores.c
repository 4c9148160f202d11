/* The numbers were tuned on labelled logs: see docs/causes.md. */
#include "replay/cause/scores.h"

#include <math.h>

#define FOR_RED 2.5
#define FOR_ERROR_TAG 1.0
#define FOR_TEST 1.0
#define FOR_COMMON_WORD (-1.0)
#define FOR_NO_WORDS (-3.0)
#define FOR_ONE_WORD (-1.0)
#define FOR_BEING_NEW 1.0
#define FOR_BEING_IN_GOOD_RUN (-8.0)

#define FOR_OTHER_STEP (-6.0)
#define FOR_STEP_THAT_PASSED (-9.0)
#define FOR_LATER_FAILED_STEP (-1.0)
#define FOR_WORK_THAT_WENT_ON (-1.0)
#define FOR_LATER_SUCCESS (-1.0)
#define FOR_ERRORS_JUST_AFTER 1.2

/* For each doubling of the distance from the end. A test runner goes on long after a failure. */
#define FOR_DISTANCE (-0.7)
#define FOR_DISTANCE_OF_SURE_LINE (-0.5)
#define NEAR_LINES 6.0

static double score_alone(const struct output_line *line, bool has_good_run)
{
    enum { WEIGHT_OF_COMMON_WORD = 3 };
    enum role role = role_of(line);
    double score = weight_of(line);
    /* Wrappers are red too. */
    if (role != ROLE_WRAPPER && role != ROLE_DETAIL)
        score += FOR_RED * line->is_red + FOR_ERROR_TAG * line->match.has_error_tag;
    if (line->match.rule && line->match.rule->kind == KIND_TEST && role != ROLE_WRAPPER)
        score += FOR_TEST;
    if (weight_of(line) == WEIGHT_OF_COMMON_WORD)
        score += FOR_COMMON_WORD;
    if (weight_of(line) > 0 && role == ROLE_MESSAGE && !strchr(body_of(line), ' '))
        score += FOR_ONE_WORD;
    if (has_good_run)
        score += line->is_in_good_run ? FOR_BEING_IN_GOOD_RUN : FOR_BEING_NEW;
    return score + (line_has_words(line) ? 0 : FOR_NO_WORDS);
}

/* What lies between a line and the end of the step that failed. */
struct tail {
    double distance;      /* in lines */
    double error_density; /* of the next few, from 0 to 1 */
    int lines_to_routine;
    bool has_success;
};

static double score_by_tail(const struct output_line *line, struct tail tail, bool has_failed)
{
    enum { FEW_LINES = 3 };
    bool is_sure = weight_of(line) > SURE_WEIGHT;
    double score = (is_sure ? FOR_DISTANCE_OF_SURE_LINE : FOR_DISTANCE) *
                       log2(1 + tail.distance / NEAR_LINES) +
                   FOR_ERRORS_JUST_AFTER * tail.error_density;
    if (!is_sure && tail.lines_to_routine < FEW_LINES && tail.distance > FEW_LINES)
        score += FOR_WORK_THAT_WENT_ON;
    /* Where nothing says that the run failed, that decides it. */
    if (tail.has_success)
        score += has_failed ? FOR_LATER_SUCCESS : -100;
    return score;
}

/* A trace or a wrapper's many lines make the cause little older. */
static void prepend(struct tail *tail, const struct output_line *line)
{
    enum { LINES_IN_A_GAP = 1000 };
    const double fading = 0.85;
    enum role role = role_of(line);
    bool looks_bad = weight_of(line) > 0 || line->is_red || line->match.has_error_tag;
    tail->distance += line->is_after_gap                             ? LINES_IN_A_GAP
                      : role == ROLE_MESSAGE || role == ROLE_ROUTINE ? 1
                                                                     : 0.25;
    tail->error_density = fading * tail->error_density + (1 - fading) * looks_bad;
    tail->lines_to_routine = role == ROLE_ROUTINE ? 1 : tail->lines_to_routine + 1;
    tail->has_success |= role == ROLE_SUCCESS;
}

static bool is_in_failed_step(const struct output_line *line)
{
    return !line->command->is_whole_run && command_has_failed(line->command);
}

void scores_set(const struct judged_output *output)
{
    const struct output_line *first_failed = output->first;
    while (first_failed < output->end && !is_in_failed_step(first_failed))
        first_failed++;
    const struct tail none = {.lines_to_routine = 100};
    struct tail tail = none;
    for (struct output_line *line = output->end; line > output->first;) {
        line--;
        if (is_in_failed_step(line) && line + 1 < output->end && line[1].command != line->command)
            tail = none;
        line->score =
            score_alone(line, output->has_good_run) + score_by_tail(line, tail, output->has_failed);
        if (first_failed < output->end && line->command != first_failed->command)
            line->score += is_in_failed_step(line)                    ? FOR_LATER_FAILED_STEP
                           : line->command->outcome == OUTCOME_PASSED ? FOR_STEP_THAT_PASSED
                                                                      : FOR_OTHER_STEP;
        prepend(&tail, line);
    }
}
