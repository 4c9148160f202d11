/* reel-ctl's verbs, one a line, run from inside the recorder. Zeroed is an empty script. */
#ifndef RECORD_SCRIPT_SCRIPT_H
#define RECORD_SCRIPT_SCRIPT_H

#include "record/script/verbs.h"

struct step {
    struct verb verb;
    char *where; /* "demo.reel, line 3" */
};

enum script_state { SCRIPT_RUNNING, SCRIPT_DONE, SCRIPT_FAILED };

struct script {
    struct step *steps;
    size_t count, capacity;

    bool outlives_command; /* input after its end is dropped, and no failure */
    bool hides_run_output;
    const struct redact_options *redact; /* for the screen of a failure; may be NULL */
    void *user;                          /* for operations that are not the recorder's own */
    /* Optional, on a steady clock: all that the steps so far have caused is on the screen. */
    void (*before_action)(const struct script *script, const struct session *session);
    struct caller caller;
    size_t started;
    uint64_t task; /* of the step in hand, else 0 */
    cJSON *reply;  /* to that step, once it has come */
    enum script_state state;
    bool awaited_exit;
    bool ends_in_sleep; /* no later step has had to do with the command */
    struct buf results; /* of `read` and `info`, for when the command's screen is gone */
    struct error failure;
    char *failure_screen;
    bool has_wrong_status; /* the failure is that of a `run`, whose output was recorded */
};

/* Runs steps until one takes time. Returns when to call again at the latest. */
micros script_advance(struct script *script, struct tasks *tasks);

/* Cancels the step in hand. */
void script_stop(struct script *script, struct tasks *tasks);

void script_free(struct script *script);

/* These add steps, and check them. `where` and `name` are for messages. */
bool script_add_step(struct script *script, const char *where, const char *text, struct error *err);
bool script_add_text(struct script *script, const char *name, const char *text, size_t length,
                     struct error *err);
bool script_add_file(struct script *script, const char *path, struct error *err);

/* Adds a step unchecked, and returns its request for the caller to fill in. */
cJSON *script_add_op(struct script *script, const char *where, const struct op *op);

/* Gives each line, with "NAME, line 3", until one fails. `number` is that of the first. */
bool script_each_line(const char *name, int number, const char *text,
                      bool (*take)(void *user, const char *where, const char *line,
                                   struct error *err),
                      void *user, struct error *err);

#endif
