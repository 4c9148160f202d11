/*
 * The operations on a session. One table serves the socket, reel-ctl, scripts
 * and MCP. A reply is a line of JSON on the caller's outlet; an operation that
 * takes time becomes the caller's task, and replies when ops_advance finds it done.
 */
#ifndef RECORD_OPS_OPS_H
#define RECORD_OPS_OPS_H

#include "record/ops/fields.h"
#include "record/session/session.h"

enum { MAX_REQUEST = 16000000 };

struct call {
    struct session *session;
    struct caller *caller;
    const cJSON *request;
    cJSON *reply;
    struct error *err;
};

enum op_trait {
    OP_NEEDS_COMMAND = 1 << 0, /* which must still be running */
    OP_SHOWS_SCREEN = 1 << 1,
    OP_IS_VERB = 1 << 2,
    OP_IS_TOOL = 1 << 3, /* of the MCP server */
};

struct op {
    const char *name;
    const char *help;
    const struct field *fields;
    unsigned traits;
    bool (*run)(const struct call *call);
    bool (*check)(const cJSON *request, struct error *err); /* beyond types; may be NULL */
};

/* Ends with a zeroed entry. */
extern const struct op ops[];

/* What an operation that shows the screen takes as well. */
extern const struct field screen_fields[];

const struct op *op_named(const char *name);

/* Finds all that is wrong with a request short of running it. Returns NULL if anything is. */
const struct op *request_check(const cJSON *request, struct error *err);

void ops_run(struct session *session, struct caller *caller, const cJSON *request);
void ops_run_line(struct session *session, struct caller *caller, const char *line, size_t length);
void ops_refuse(struct caller *caller, const char *why);

/* Moves every caller's task on. Returns when to call again at the latest. */
micros ops_advance(struct session *session);

/* Answers those who asked for the kill. */
void ops_conclude(struct session *session);

/* For handlers: keeps the request, and holds the reply back. */
void call_start_task(const struct call *call, enum task task);

#endif
