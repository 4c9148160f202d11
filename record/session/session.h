/* One recorded command: its terminal and its files, and the events that others subscribe to. */
#ifndef RECORD_SESSION_SESSION_H
#define RECORD_SESSION_SESSION_H

#include "formats/base/loop.h"
#include "formats/store/registry.h"
#include "record/session/console.h"
#include "record/session/pacer.h"
#include "record/session/revision.h"
#include "record/session/run_files.h"
#include "record/session/shell_watch.h"
#include "record/session/since_input.h"
#include "record/session/typing_state.h"
#include "replay/redact/live_redaction.h"
#include "replay/term/key.h"

enum session_event_kind {
    SESSION_OUTPUT = 1 << 0,  /* output, cleaned for a viewer; it has been stored and emulated */
    SESSION_STOPPED = 1 << 1, /* the command has stopped itself, or was stopped */
    SESSION_EXITED = 1 << 2,  /* its last output is in */
    SESSION_CLOSING = 1 << 3, /* the files are complete, and the name is free */
};

struct session_event {
    enum session_event_kind kind;
    const char *bytes;
    size_t length;
};

/* The terminal has observers of its own, for what is on the screen. */
struct subscriber {
    unsigned kinds;
    void (*notify)(void *user, const struct session_event *event);
    void *user;
    struct subscriber *next;
};

/* While a session has one, its output goes here, and is neither stored nor shown. */
struct hidden_output {
    struct term *term;
    struct buf bytes;
};

struct session {
    struct loop *loop;
    struct name_lock name_lock;
    char *command;
    struct term *term;
    struct live_redaction *redaction;
    struct child child;
    struct pacer pacer;
    struct input_queue input;
    struct since_input since_input;
    struct shell_watch shells;
    struct typing_state typing_state;
    struct revision revision;
    struct run_files files;
    struct console console;
    struct subscriber *subscribers;
    struct steady_clock *clock; /* a demo's, or NULL */

    micros started_at, last_output; /* monotonic */
    micros ended_at;                /* on the recording's clock */
    uint64_t inputs;                /* by operations and by people */
    uint64_t chars_at_input;        /* at the last of them */
    uint64_t chars_at_enter;        /* a question printed before this has been answered */
    struct buf secret_line;         /* what has been sent of it, as secrets */
    uint64_t inputs_at_secret;
    bool keep;                   /* stay reachable after the command ends */
    bool has_had_a_turn;         /* of the loop */
    bool ignores_empty_stdin;    /* its end would answer every question before the autopilot can */
    const struct key *pause_key; /* or NULL */
    bool expects_marks;          /* it is a shell that we have made to mark its commands */
    bool refuses_marks;          /* the user has asked for none */
    struct buf nested_shells; /* a byte for each that was set up by typing: its enum shell_kind */
    struct hidden_output *hidden; /* or NULL */
    uint64_t runner;              /* the task whose command that shell has, or 0 */
    struct observer marks;
    struct buf answers, tee;

    struct descriptor pty, keyboard, display, cast_file;
    struct loop_hook hook;
};

/* A session with no command, no files and no terminal yet. It must not be moved. */
void session_init(struct session *session, struct loop *loop);

/* Once the command runs and the files have begun: makes the terminal, and joins the loop. */
void session_start(struct session *session, struct size size);

/* Frees the name and the files, and then tells the subscribers. */
void session_close(struct session *session);
void session_free(struct session *session);

/* A subscriber may unsubscribe itself while it is notified. */
void session_subscribe(struct session *session, struct subscriber *subscriber);
void session_unsubscribe(struct session *session, struct subscriber *subscriber);

/* Records and shows text as if the command had printed it. */
void session_print(struct session *session, const char *text);

/* Takes in all that the command has written so far. */
void session_catch_up(struct session *session);

/* The count of visible changes so far. */
uint64_t session_revision(struct session *session);

void session_resize(struct session *session, struct size size, const char *source);

/* Logs why, and starts to end the command. */
void session_kill(struct session *session, const char *source, const char *reason);

/* Call on SIGCHLD. */
void session_check_child(struct session *session);

/* Output that has been read, but has not yet reached the user or the cast. */
size_t session_backlog(const struct session *session);

micros session_time(const struct session *session);

/* session_input.c */

/* Input from a keyboard or a pipe, of which only the size is logged. */
void session_type_unlogged(struct session *session, const char *bytes, size_t length,
                           const char *source);

/* Call before an operation's input, with the text that it has, or "". */
void session_expect_echo(struct session *session, const char *text);

/*
 * From now on the text reaches no file. Call just after session_expect_echo, if it is being sent.
 */
void session_keep_secret(struct session *session, const char *text);

/* Call before output is stored. */
void session_end_old_echo(struct session *session);

void session_press(struct session *session, struct key key);

/* Passes on the input that is due. Returns when to call again. */
micros session_feed(struct session *session);

/* Bytes that have not reached the PTY. */
size_t session_queued_input(const struct session *session);
bool session_has_unread_input(const struct session *session);

#endif
