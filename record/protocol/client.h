/* Requests to a session by name: over its socket while it lives, from its recording after. */
#ifndef RECORD_PROTOCOL_CLIENT_H
#define RECORD_PROTOCOL_CLIENT_H

#include "record/ops/ops.h"

/* Returns the connection, or -1. *is_gone tells that no such session is live. */
int client_connect(const char *name, bool *is_gone, struct error *err);

/*
 * Sends a request and reads one reply, which may say "ok": false. NULL if the session went away,
 * or with errno ETIMEDOUT if it took longer than the request can explain.
 */
cJSON *client_exchange(int fd, const cJSON *request, struct buf *after_reply);

/* How long a request can explain. */
micros client_timeout(const cJSON *request);

/* The reply, which may say "ok": false; or NULL and err if there is no one to ask. */
cJSON *client_ask(const char *name, const cJSON *request, struct error *err);

/* Fails with the reply's error, if it has one. */
bool reply_check(const cJSON *reply, const char *name, struct error *err);

/* An array of every live session's `info`. */
cJSON *client_list(void);

bool write_fully(int fd, const char *bytes, size_t length);

#endif
