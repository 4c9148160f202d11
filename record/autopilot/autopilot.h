/* Notices a command's questions, has them answered, and ends a command that nobody will answer. */
#ifndef RECORD_AUTOPILOT_AUTOPILOT_H
#define RECORD_AUTOPILOT_AUTOPILOT_H

#include "record/autopilot/answer.h"
#include "record/autopilot/decider.h"

enum { STATUS_GAVE_UP = 130 };

enum handling { NO_QUESTION, IGNORED, UNDECIDED, DECIDING, LEFT_OPEN, ANSWERED };

/* It must not be moved. Zeroed can be closed. */
struct autopilot {
    struct policy_plan plan;
    struct policy policy; /* loaded when it is first switched on */
    struct tasks *tasks;
    struct loop_hook hook;
    struct prompt_watch prompt;
    struct answerer answerer;
    struct decider decider;

    /* The latest question. */
    enum handling handling;
    struct prompt_text prompt_text;
    struct rule_result result;
    uint64_t row, inputs, revision;
    micros asked_at, paused_at; /* the second is when the program stopped asking, or 0 */
    int repeats, deciders_asked;
    bool is_outdated;
    uint64_t serial;
    micros judged_output; /* the time of the last output that the rules have seen */
    char *why_open;
    uint64_t answered_row; /* of the one before */

    const char *gave_up; /* why, or NULL */
    char *line;          /* of the question, masked; it outlives closing, for the caller to free */
    micros kill_at;
};

/* Loads the policy, if that has not happened yet. */
bool autopilot_prepare(struct autopilot *pilot, struct error *err);

/* Joins the session's loop. It is on if it has been prepared. */
void autopilot_open(struct autopilot *pilot, struct tasks *tasks);

void autopilot_close(struct autopilot *pilot);

#endif
