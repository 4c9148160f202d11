/*
 * One browser's view of a live session, as server-sent events: screen, question, entry, and last
 * ended or vanished. The session is polled only when the browser has taken all earlier events, so
 * a stalled browser holds nothing up.
 */
#ifndef EXPORT_WEB_EVENT_STREAM_H
#define EXPORT_WEB_EVENT_STREAM_H

#include "record/rpc/rpc_call.h"
#include "snap/scene/look.h"

struct event_stream {
    struct buf unsent; /* the server removes what it has sent */
    bool is_over;      /* nothing more will be added */

    struct dispatcher *dispatcher;
    cJSON *info; /* the session's latest */
    struct look look;
    struct rpc_call call;
    double revision;
    micros next_poll;
    micros ends_by; /* 0 while the session lives */
    int exit_code;
    struct job log;
    struct frame_reader entries;
};

/* `info` is the session's reply to that operation. NULL if the screen cannot be drawn. */
struct event_stream *event_stream_new(struct dispatcher *dispatcher, const cJSON *info);

/* Returns when to call again at the latest. */
micros event_stream_advance(struct event_stream *stream);

/* Accepts NULL. */
void event_stream_free(struct event_stream *stream);

#endif
