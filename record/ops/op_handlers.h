/* What the rows of the table in ops.c point to, and what those functions share. */
#ifndef RECORD_OPS_OP_HANDLERS_H
#define RECORD_OPS_OP_HANDLERS_H

#include "record/ops/replies.h"
#include "record/ops/task.h"

/* op_control.c. The operations on a session's size, its recording and its life. */
bool op_resize(struct task *task);
bool op_mark(struct task *task);
bool op_pause(struct task *task);
bool op_resume(struct task *task);
bool op_kill(struct task *task);
bool op_auto(struct task *task);
bool check_auto(const cJSON *request, struct error *err);
bool op_sleep(struct task *task);

bool check_resize(const cJSON *request, struct error *err);

bool op_log(struct task *task);
bool check_log(const cJSON *request, struct error *err);
bool check_start(const cJSON *request, struct error *err);

/* op_credential.c. `send` with `cred`: types a credential, but only at a prompt that hides it. */
bool op_send_credential(struct task *task);

/* op_input.c. The operations that send text to the command. */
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

/*
 * Call for the text that is about to be typed, with a newline for Enter. Notes if it is a secret.
 */
void input_expect_echo(struct task *task, const char *typed);

/* op_keys.c. Keys by name. */
bool op_keys(struct task *task);
bool check_keys(const cJSON *request, struct error *err);

/* The longest that the delays between the request's keys take; 0 unless it is a `keys`. */
micros longest_pressing(const cJSON *request);

/* op_mouse.c. Clicks, drags and the wheel. */
bool op_mouse(struct task *task);
bool check_mouse(const cJSON *request, struct error *err);

/*
 * op_run.c. Runs a line in a shell that marks its commands, and replies with its output and status.
 */
bool op_run(struct task *task);
bool check_run(const cJSON *request, struct error *err);

/* The same for a line that has been typed already. */
bool op_enter(struct task *task);

/* And for a command that was sent before: the rest of its output, and its status. */
bool op_wait_for_command(struct task *task);

/* op_screen.c. The operations that look at a session. */
bool op_info(struct task *task);
bool op_read(struct task *task);

/* After its reply, the task sends the terminal's output to the caller's stream until cancelled. */
bool op_attach(struct task *task);

bool check_screen_request(const cJSON *request, struct error *err);

/* NULL unless an adapter has named one for the screen as it is. */
const char *task_current_state(const struct task *task);

/* Fails unless the session listens for widgets. */
bool task_check_semantic(struct task *task);

/* op_states.c. The operations of a session's adapter. */
bool op_state(struct task *task);

/* Runs the requests that an intent stands for, and replies as the last of them does. */
bool op_do(struct task *task);

/* Fails if the session has no adapter, or that has failed on the screen as it is. */
bool task_check_adapter(struct task *task);

/*
 * op_subscribe.c. After its reply, a connection also gets what happens in the session, as lines
 * with `event`.
 */
bool op_subscribe(struct task *task);

/* op_wait.c. A wait on a live session. */
bool op_wait(struct task *task);
bool check_wait(const cJSON *request, struct error *err);

/*
 * masking.c. Masks the parts of a live session's reply as its request asks. Failures go to
 * task->err.
 */
/* Leaves *reader NULL if nothing is to be masked. */
bool task_open_redactor(struct task *task, struct redactor **reader);

bool task_mask_json(struct task *task, cJSON *object);

/* Each of the lines has its newline. */
bool task_mask_lines(struct task *task, struct buf *lines);

#endif
