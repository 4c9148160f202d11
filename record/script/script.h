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
    void *user;            /* for operations that are not the recorder's own */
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
};

/* Runs steps until one takes time. Returns when to call again at the latest. */
micros script_advance(struct script *script, struct tasks *tasks);

/* Cancels the step in hand. */
void script_stop(struct script *script, struct tasks *tasks);

void script_free(struct script *script);

#endif
