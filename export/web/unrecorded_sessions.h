/* A session without a recording leaves nothing to ask, so its end is waited for, and remembered. */
#ifndef EXPORT_WEB_UNRECORDED_SESSIONS_H
#define EXPORT_WEB_UNRECORDED_SESSIONS_H

#include "record/rpc/rpc_call.h"

/* Zeroed has none. When it is full, the oldest makes room. */
struct unrecorded_sessions {
    struct unrecorded_session {
        cJSON *info;
        struct rpc_call wait;
    } items[64];
    size_t added;
};

/* Call with each reply to `info`. */
void unrecorded_sessions_note(struct unrecorded_sessions *sessions, struct dispatcher *dispatcher,
                              const cJSON *info);

/* The last of that name, if it has ended: the reply to its wait has the exit and the screen. */
const struct unrecorded_session *
unrecorded_sessions_find(const struct unrecorded_sessions *sessions, const char *name);

/* Returns when to call again at the latest. */
micros unrecorded_sessions_advance(struct unrecorded_sessions *sessions,
                                   struct dispatcher *dispatcher);

void unrecorded_sessions_free(struct unrecorded_sessions *sessions, struct dispatcher *dispatcher);

#endif
