/* Sends each settled screen to a session's adapter, and logs the states that it returns. */
#ifndef RECORD_SESSION_STATE_WATCH_H
#define RECORD_SESSION_STATE_WATCH_H

#include "record/session/session.h"
#include "replay/adapter/adapter.h"

/* One that is to be turned into requests. */
struct intent {
    const cJSON *request; /* has `intent` and `args` */
    bool is_answered;
    cJSON *plan; /* for the asker to delete; NULL if there is an error */
    struct error err;
};

/* Zeroed is off, and can be closed. It must not be moved. */
struct state_watch {
    struct session *session;
    struct adapter adapter;
    cJSON *state; /* as classify last returned it; NULL before that, and after a fault */
    bool has_fault;
    struct error fault;
    uint64_t changes;

    /* What the last question about a screen stood for. */
    struct asked_about {
        uint64_t revision, inputs;
        micros last_output;
        micros since; /* on the recording's clock */
    } asked;
    enum { AWAITS_NOTHING, AWAITS_STATE, AWAITS_INTENT } awaits;
    struct intent *intent; /* that is awaited; NULL if its asker has left */
    char *logged;
    int logged_errors;
    struct descriptor answers;
    struct loop_hook hook;
};

bool state_watch_open(struct state_watch *watch, struct session *session, const char *adapter,
                      struct error *err);

/* Once the session has started. */
void state_watch_start(struct state_watch *watch);
void state_watch_close(struct state_watch *watch);

/* Whether the state, or the fault, is that of the screen as it is now, after all input so far. */
bool state_watch_is_current(const struct state_watch *watch);

/* False while the adapter is busy; then try again. Withdraw it if it is not yet answered. */
bool state_watch_ask(struct state_watch *watch, struct intent *intent);
void state_watch_withdraw(struct state_watch *watch, const struct intent *intent);

#endif
