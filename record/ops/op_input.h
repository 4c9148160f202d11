/* The operations that send text to the command. */
#ifndef RECORD_OPS_OP_INPUT_H
#define RECORD_OPS_OP_INPUT_H

#include "record/ops/task.h"

bool op_send(struct task *task);
bool op_paste(struct task *task);
bool op_type(struct task *task);

bool check_send(const cJSON *request, struct error *err);

/* The longest that typing the request's text takes; 0 unless it is a `type`. */
micros longest_typing(const cJSON *request);

/* Logs and pastes the request's text, for an operation with a reply of its own. */
bool input_paste(struct task *task);

/* Logs the request's `key` as `logged_as`, unless it is secret or `shown` never shows. */
bool input_admit(struct task *task, const char *type, const char *key, const char *logged_as,
                 const char *shown);

/* Call for the text that is about to be typed, with a newline for Enter. Notes if it is a secret.
 */
void input_expect_echo(struct task *task, const char *typed);

#endif
