/* The operations on a session. One table serves the socket, reel-ctl, scripts, JSON-RPC and MCP. */
#ifndef RECORD_OPS_OPS_H
#define RECORD_OPS_OPS_H

#include "record/ops/task.h"
#include "replay/query/queries.h"

enum { MAX_REQUEST = 16000000 };

enum op_trait {
    OP_NEEDS_COMMAND = 1 << 0, /* which must still be running */
    OP_SHOWS_SCREEN = 1 << 1,
    OP_IS_VERB = 1 << 2,
    OP_IS_TOOL = 1 << 3,        /* of the MCP server */
    OP_TAKES_PATTERNS = 1 << 4, /* so its verb has --ignore-case */
    OP_NEEDS_NO_NAME = 1 << 5,  /* its verb names no session */
    OP_STREAMS = 1 << 6,        /* after its reply, a connection carries output and keys */
    OP_ENDS_SESSION = 1 << 7,   /* its reply comes only as the session closes */
    OP_DESCRIBES = 1 << 8,      /* its reply is printed a member a line */
    OP_SERVES_ENDED = 1 << 9,   /* a finished run can answer it */
    OP_WAITS = 1 << 10,         /* for as long as its timeout */
    OP_RUNS = 1 << 11,          /* its reply has a command's output and status */
    OP_SETTLES = 1 << 12,       /* it gives input, and shows the screen if asked to settle */
    OP_MARKS_RESULT = 1 << 13,  /* after input, it is meant for what that input causes */
    OP_TAKES_NO_TIME = 1 << 14, /* on a steady clock, it only plans, and waits for nothing */
    OP_NOTIFIES = 1 << 15,      /* after its reply, a connection carries events */
    OP_MASKS = 1 << 16,         /* it takes the fields of redaction */
    OP_LISTS = 1 << 17,         /* the sessions, so no one of them can answer it */
    OP_ONLY_READS = 1 << 18,
    OP_IS_HARMLESS = 1 << 19, /* it changes something, but destroys nothing */
};

/*
 * Another of our tools, which a server runs with the fields as its arguments. Pictures are made
 * this way because their code lies above this folder, and reel-ctl starts faster without fonts.
 */
struct program {
    const char *name;
    const char *fixed[3]; /* its first arguments */
    enum { GIVES_FILE, GIVES_NAME, GIVES_PNG } gives;
    bool takes_command; /* as its operands, after `--` */
};

struct op {
    const char *name;
    const char *help;
    const struct field *fields;
    unsigned traits;
    bool (*begin)(struct task *task); /* NULL if it is not for a session to do */
    bool (*check)(const cJSON *request, struct error *err); /* beyond types; may be NULL */
    struct program program;
    const struct query *query; /* or NULL */
};

/* The operations, and one for each query. Ends with a zeroed entry. */
const struct op *all_ops(void);

/* With which a client of a server says whom it means. */
extern const struct field session_name_fields[];

/* What it takes besides its own: those of redaction, and for a screen more. */
const struct field *op_shared_fields(const struct op *op);

/* Whether its reply has a command's output and status. */
bool request_runs(const cJSON *request);

/* Whether its reply has the screen. */
bool request_shows_screen(const cJSON *request);

/* NULL if there is none, or name is NULL. */
const struct op *op_named(const char *name);

/* Finds all that is wrong with a request short of running it. Returns NULL if anything is. */
const struct op *request_check(const cJSON *request, struct error *err);

/* For the parameters of a call to a server, which may be NULL. */
bool op_knows_fields(const struct op *op, const cJSON *params, struct error *err);

/*
 * The value on one line of the protocol, which may be anything; NULL if it cannot be read safely.
 */
cJSON *request_parse(const char *line, size_t length, struct error *err);

/* Checks the request and starts its task. Returns the id that its reply will have. */
uint64_t ops_run(struct tasks *tasks, struct caller *caller, const cJSON *request);

#endif
