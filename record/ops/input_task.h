/*
 * What all input operations share. The reply comes once the input is on its way, or with `settle`
 * once the screen has come to rest after it.
 */
#ifndef RECORD_OPS_INPUT_TASK_H
#define RECORD_OPS_INPUT_TASK_H

#include "record/ops/task.h"
#include "record/prompt/prompt_watch.h"

/* The state of such a task. */
struct input_task {
    /* Gives the session more input. Returns when to be called again, or 0 after the last. */
    micros (*feed)(struct task *task, struct input_task *input_task);
    void *user;  /* these five are for `feed` to use */
    void *owned; /* is freed with the task */
    size_t offset;
    uint64_t count;
    micros due;

    uint64_t revision_before;
    struct new_output output;
    bool expects_echo;
    micros began_at;      /* on the recording's clock */
    bool began_at_prompt; /* of a shell or a REPL, which should come back */
    uint64_t last_piece;
    micros fed_at, released_at, worked_at;
    struct prompt_watch prompt;
};

/* Call before any input is given. `feed` is NULL if the caller gives all of it at once. */
struct input_task *input_task_begin(struct task *task,
                                    micros (*feed)(struct task *, struct input_task *));

/* For a task that has a `release` of its own. */
void input_task_release(struct task *task);

/* For `feed`. The first returns 0 once the next key is due, else when to ask again. */
micros input_task_await(struct task *task, const struct input_task *input_task);
void input_task_note_key(struct task *task, struct input_task *input_task, micros until_next);

/* The longest that a reply takes after the last input. */
micros input_task_timeout(const cJSON *request);

#endif
