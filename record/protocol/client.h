/* A connection to a session's socket. */
#ifndef RECORD_PROTOCOL_CLIENT_H
#define RECORD_PROTOCOL_CLIENT_H

#include "formats/base/framing.h"
#include "formats/base/loop.h"
#include "formats/base/write_queue.h"
#include "formats/store/store.h"

struct client {
    char name[MAX_NAME + 1];
    struct write_queue out;
    struct frame_reader in;   /* frame_reader_next_json gives each reply */
    struct descriptor socket; /* add it to a loop, or call client_await */
};

/* NULL if it cannot connect; *is_gone then tells whether no such session is live. */
struct client *client_connect(const char *name, bool *is_gone, struct error *err);

/* This cancels the request that is under way. Accepts NULL. */
void client_close(struct client *client);

/* Never blocks. */
void client_send(struct client *client, const cJSON *request);

/* Blocks for the next reply. NULL at the deadline, or with in.at_end if the session has gone. */
cJSON *client_await(struct client *client, micros deadline);

/* How long to wait for the reply to this request. */
micros client_timeout(const cJSON *request);

/*
 * Asks the session, or its recording if it has ended. Returns the reply, which may say
 * "ok": false; or NULL and err if there is no one to ask.
 */
cJSON *client_ask(const char *name, const cJSON *request, struct error *err);

/* Fails with the reply's error, if it has one. */
bool reply_check(const cJSON *reply, const char *name, struct error *err);

/* An array of every live session's `info`. */
cJSON *client_list(void);

#endif
