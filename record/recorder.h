/* The recorder: a session, its socket and its script, in one single-threaded poll loop. */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "record/rpc/server.h"
#include "record/script/script.h"

struct recorder {
    struct session session;
    struct server server;
    struct script script;
    bool scripted;
    bool follows_size;
    int signals;
    micros deadline;   /* of --timeout, or NEVER */
    micros give_up_at; /* on readers that have stalled, or NEVER */
    int status;        /* if not the command's; else -1 */
    bool interrupted;  /* a signal has asked the command to end */
};

/* Call before anything is started: from here on, signals wait for the loop. */
void recorder_init(struct recorder *recorder);

/* Runs until the command has ended and its output is delivered. Returns the exit status. */
int recorder_run(struct recorder *recorder);

/* Frees the name and the files, and only then sends the last replies. */
void recorder_close(struct recorder *recorder);

#endif
