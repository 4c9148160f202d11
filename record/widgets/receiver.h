/* Listens for a session's application, and logs its widget trees and log records. */
#ifndef RECORD_WIDGETS_RECEIVER_H
#define RECORD_WIDGETS_RECEIVER_H

#include "record/session/session.h"
#include "record/widgets/channel.h"

enum { MAX_APPLICATIONS = 8 };

struct application;

/* Zeroed is off, and can be closed. It must not be moved. */
struct receiver {
    struct session *session;
    char *path;
    int listener;
    struct buf token;
    struct application *applications[MAX_APPLICATIONS]; /* NULL where there is room */
    int calls, logged_errors;

    struct tree_version shown;
    int shown_by; /* the number of that application's channel while it is open; else 0 */
    struct tree logged;
    bool is_logged;

    struct descriptor listening;
    struct observer markers;
    struct loop_hook hook;
};

/* Before the command starts, as it sets the variables that lead there. */
bool receiver_open(struct receiver *receiver, struct session *session, struct error *err);

/* Once the session has started. */
void receiver_start(struct receiver *receiver);
void receiver_close(struct receiver *receiver);

/* The tree that stands for what the screen shows, or NULL. */
const struct tree_version *receiver_current(const struct receiver *receiver);

#endif
