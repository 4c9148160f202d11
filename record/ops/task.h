/*
 * Requests in progress. Each has an id and gets one reply, unless it is cancelled. Connections,
 * scripts and the autopilot are all callers, and may have any number of requests under way.
 */
#ifndef RECORD_OPS_TASK_H
#define RECORD_OPS_TASK_H

#include "record/session/state_watch.h"
#include "record/widgets/receiver.h"

struct caller {
    const char *source; /* as the event log names it */

    /* Takes over the reply. It may come before the call that made the request has returned. */
    void (*reply)(void *user, uint64_t id, cJSON *reply);
    void *user;
    struct write_queue *stream; /* where terminal output can be sent; NULL if nowhere */
    bool is_on_clock;           /* its steps go by the session's steady clock, if there is one */
    bool answers_questions; /* so Enter follows its text only where the program waits for a line */
};

/* A question that the autopilot has left to a person. Its texts are masked, and borrowed. */
struct open_question {
    uint64_t id;
    const char *line, *class, *reason;
};

/* The autopilot is a caller too, so operations reach it only through this. */
struct autopilot_switch {
    bool (*set)(void *user, bool on, const char *source, struct error *err);
    bool (*has_question)(void *user, struct open_question *question);
    bool (*leaves_question)(void *user); /* it has seen all output, and will not answer */
    void *user;
    bool is_on;
};

/* Zeroed can be closed. */
struct tasks {
    struct session *session;
    struct task *first;
    uint64_t last_id;
    struct loop_hook hook;
    struct autopilot_switch pilot;
    micros question_told_at;    /* the time of the last output when `run` last told of one */
    struct state_watch *states; /* NULL without an adapter */
    struct receiver *widgets;   /* NULL without --semantic */

    /* For an operation that is made of others: request_check and ops_run. */
    const struct op *(*check)(const cJSON *request, struct error *err);
    uint64_t (*run)(struct tasks *tasks, struct caller *caller, const cJSON *request);
};

struct task {
    uint64_t id;
    struct tasks *tasks;
    struct session *session;
    struct caller *caller;
    const char *source;
    cJSON *request;
    cJSON *reply; /* says "ok" so far; NULL once it has been given */
    struct error err;

    /* For one that takes time. Returns when to be called again, or 0 once it is over. */
    micros (*advance)(struct task *task);
    void (*release)(struct task *task); /* may be NULL */
    void *state;                        /* is freed with the task */
    bool has_failed, is_over;
    bool has_queued_input; /* all of it, so cancelling it now loses only the reply */

    struct subscriber subscriber;
    struct task *next;
};

/* Joins the session's loop. */
void tasks_open(struct tasks *tasks, struct session *session);
void tasks_close(struct tasks *tasks);

/*
 * Makes a task of a copy of the request, and returns its id. `begin` does the work and fills in
 * the reply, or fails with task->err, or sets task->advance.
 */
uint64_t tasks_start(struct tasks *tasks, struct caller *caller, const cJSON *request,
                     bool (*begin)(struct task *task));

/* Replies that the request failed, and returns the id that it had. */
uint64_t tasks_refuse(struct tasks *tasks, struct caller *caller, const char *why);

/* Moves every task on. Returns when to call again at the latest. */
micros tasks_advance(struct tasks *tasks);

/* NULL if no task has that id, or has it any more. */
struct task *tasks_find(const struct tasks *tasks, uint64_t id);

/* Ends it with no reply. False if no task has that id, or has it any more. */
bool tasks_cancel(struct tasks *tasks, uint64_t id);

/* Ends a task from its `advance`, which returns the result. */
#define task_fail(task, ...)                                                                       \
    (error_set(&(task)->err, STATUS_ERROR, __VA_ARGS__), (task)->has_failed = true, (micros)0)

/* Replies at once, for a task that goes on after that or ends outside its `advance`. */
void task_reply(struct task *task);

/* Gives the task nothing to do but for these events, until it is cancelled. */
void task_subscribe(struct task *task, unsigned kinds,
                    void (*notify)(void *task, const struct session_event *event));

/* A request with only its "op" so far. */
cJSON *request_new(const char *op);

micros request_millis(const cJSON *request, const char *key, micros fallback);

/* A reply that says "ok", or if `why` is not NULL, says why not. */
cJSON *reply_new(const char *why);

/* False if the autopilot has left none open. */
bool tasks_have_question(const struct tasks *tasks, struct open_question *question);

#endif
