/*
 * Answers a program in raw mode, which may read a single key or edit a line. One key goes ahead.
 * The rest, and Enter, follow only if the question still stands, as they would answer the next.
 */
#ifndef RECORD_OPS_ANSWER_KEYS_H
#define RECORD_OPS_ANSWER_KEYS_H

#include "record/ops/input_task.h"

bool answer_may_be_one_key(const struct session *session, const char *text);

/* A input task's `feed`, for the request's `data`. */
micros answer_feed(struct task *task, struct input_task *input_task);

#endif
