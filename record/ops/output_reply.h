/* The parts of a reply that tell what a program has printed, and what it asks. */
#ifndef RECORD_OPS_OUTPUT_REPLY_H
#define RECORD_OPS_OUTPUT_REPLY_H

#include "record/ops/task.h"
#include "record/prompt/prompt_watch.h"

/* Ends the output, and adds it masked and within the request's `maxBytes`, or else `usual_max`. */
bool task_add_output(struct task *task, struct new_output *output, size_t usual_max,
                     bool has_failed);

/* For a reply to input: the same without the echo of `typed`, which may be NULL. */
bool task_add_reaction(struct task *task, struct new_output *output, const char *typed);

/* `waiting`, and the screen. */
bool task_add_question(struct task *task, struct question question);

#endif
