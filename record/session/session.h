/* One recorded command, with everything that watches and drives it. */
#ifndef RECORD_SESSION_SESSION_H
#define RECORD_SESSION_SESSION_H

#include "formats/store/registry.h"
#include "record/ops/wait.h"
#include "record/session/console.h"
#include "record/session/input_queue.h"
#include "record/session/run_files.h"

enum task { TASK_NONE, TASK_WAIT, TASK_TYPE, TASK_SLEEP, TASK_KILL, TASK_ATTACHED };

/* Whoever sends requests: a connection or the script. It has one request in hand at a time. */
struct caller {
    struct caller *next;
    const char *source;
    struct outlet replies;

    enum task task;
    cJSON *request; /* of the task */
    struct wait wait;
    micros due;
    size_t typed, keystrokes;
};

struct session {
    struct claim claim;
    char *command;
    struct term *term;
    struct child child;
    struct feeder feeder;
    struct tape tape;
    struct console console;
    struct caller *callers;

    micros last_output; /* monotonic */
    micros ended_at;    /* on the recording's clock */
    bool keep;          /* stay reachable after the command ends */
    struct buf answers, echo;
};

/* A session with no command, no files and no terminal yet. */
void session_init(struct session *session);
void session_free(struct session *session);

void session_add_caller(struct session *session, struct caller *caller, int fd, const char *source);
void session_remove_caller(struct session *session, struct caller *caller);
void caller_end_task(struct caller *caller);

/* Reads one batch of the command's output, and returns its size. */
size_t session_pump(struct session *session);

/* Takes in all that the command has written so far. */
void session_catch_up(struct session *session);

/* Input from a keyboard or a pipe, of which only the size is logged. */
void session_type_unlogged(struct session *session, const char *bytes, size_t length,
                           const char *source);

void session_resize(struct session *session, struct size size, const char *source);

/* Logs why, and starts to end the command. */
void session_kill(struct session *session, const char *source, const char *reason);

/* Call when the command has been reaped. */
void session_note_exit(struct session *session);

micros session_time(const struct session *session);

#endif
