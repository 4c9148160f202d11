/*
 * A Lua file that names a program's states and turns intents into requests. It runs in a process of
 * its own, so whatever it does, it can neither stall nor crash the one that asks.
 */
#ifndef REPLAY_ADAPTER_ADAPTER_H
#define REPLAY_ADAPTER_ADAPTER_H

#include <sys/types.h>

#include "formats/json/json.h"
#include "replay/term/screen.h"

#define BUILT_IN_ADAPTERS "python|gdb|vim|claude-code"

/* A screen that has not changed for this long has settled. */
#define SETTLING_TIME (50 * MILLISECOND)

/* Zeroed can be closed. */
struct adapter {
    char *name; /* of its file */
    pid_t pid;  /* 0 once it is gone */
    int fd;     /* becomes readable with an answer */
    volatile int *line;
    cJSON *description;
};

/*
 * An adapter's process is forked, which is safe only while there is one thread. A process that may
 * have more first names a program here, which calls sandbox_serve when given SERVE_ADAPTER.
 */
extern const char *adapter_program;
#define SERVE_ADAPTER "--serve-adapter"

/* A built-in name, or a file. */
bool adapter_open(struct adapter *adapter, const char *name_or_path, struct error *err);
void adapter_close(struct adapter *adapter);

/* Checks one, or for NULL all that are built in, and adds each with its `states` and `intents`. */
bool adapters_describe(cJSON *list, const char *only, struct error *err);

/* Each must be followed by adapter_receive before the next. `args` may be NULL. */
void adapter_ask_state(struct adapter *adapter, const struct screen *screen, micros time);
void adapter_ask_intent(struct adapter *adapter, const char *intent, const cJSON *args);

/* What it returned, for the caller to delete; or NULL, and an error with its file and line. */
cJSON *adapter_receive(struct adapter *adapter, struct error *err);

/* Adds `state`, `evidence` and `metadata` from what classify returned, which may be NULL. */
void state_add_to(cJSON *object, const cJSON *state);

#endif
