/*
 * One application's side of termwright's protocol, version 3: frames of JSON after a 4-byte length,
 * and markers in its output that commit what the frames said. It does no I/O of its own.
 */
#ifndef RECORD_WIDGETS_CHANNEL_H
#define RECORD_WIDGETS_CHANNEL_H

#include "record/widgets/tree_version.h"

enum { MAX_FRAME = 1 << 20, MAX_UNCOMMITTED = 32 };

/* Zero it, then set the first group. */
struct channel {
    const char *token;
    int number; /* makes its session's id */
    void (*log)(void *user, const cJSON *record);
    void *user;

    struct buf received, to_send;
    bool is_greeted;
    struct tree_version uncommitted[MAX_UNCOMMITTED]; /* the oldest first */
    size_t uncommitted_count;
    int64_t last_sent, last_marked; /* revisions */
    micros logs_paid_until;
};

/* Takes the whole frames out of `received`. After a failure it must be closed. */
bool channel_take_frames(struct channel *channel, struct error *err);

/* For the text of an OSC. Tells if it is a marker that this channel's application has signed. */
bool channel_take_marker(struct channel *channel, const char *text);

/* Hands over the tree version that the last marker names, once that has come. */
bool channel_take_committed(struct channel *channel, struct tree_version *tree_version);

void channel_free(struct channel *channel);

#endif
