/*
 * The recorder: a session, with its socket, its script and its autopilot, in one single-threaded
 * loop.
 */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "record/autopilot/autopilot.h"
#include "record/protocol/server.h"
#include "record/script/script.h"
#include "record/session/name_lock_watch.h"

/* It must not be moved. */
struct recorder {
    struct loop loop;
    struct session session;
    struct tasks tasks;
    struct server server;
    struct script script;
    struct autopilot autopilot;
    struct state_watch states;
    struct receiver widgets;
    struct key pause_key;
    char *folder; /* where the command starts, or NULL */
    struct name_lock_watch name_lock_watch;
    bool scripted;
    bool follows_size;
    bool is_detached;
    bool is_private; /* it records for a picture or a clip, and nobody waits for a tidy end */
    int signal_fd;
    micros give_up_at; /* on readers that have stalled, or NEVER */
    int status;        /* if not the command's; else -1 */
    bool interrupted;  /* a signal has asked the command to end */

    struct descriptor signals;
    struct timer timeout, hangup;
    struct loop_hook scripting, finishing, leaving;
    struct subscriber job_control;
};

/* Before it runs, the caller must see to signals: see cli/recorder_signals.h. */
void recorder_init(struct recorder *recorder);

/* Runs until the command has ended and its output is delivered. Returns the exit status. */
int recorder_run(struct recorder *recorder);

/* Ends the session soon, even if it was to be kept or a reader of its output has stalled. */
void recorder_stop_waiting(struct recorder *recorder);

/* Frees the name and the files, and only then sends the last replies. */
void recorder_close(struct recorder *recorder);

#endif
