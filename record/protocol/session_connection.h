/* Connections to sessions that never block, kept for the next request. */
#ifndef RECORD_PROTOCOL_SESSION_CONNECTION_H
#define RECORD_PROTOCOL_SESSION_CONNECTION_H

#include "formats/base/framing.h"
#include "formats/base/loop.h"
#include "formats/base/write_queue.h"
#include "formats/store/store.h"

enum { MAX_IDLE_LINKS = 256 };

struct link {
    char name[MAX_NAME + 1];
    struct write_queue out;
    struct frame_reader in;
    struct descriptor socket;
};

/* Zeroed, with the loop set, is ready. */
struct links {
    struct loop *loop;
    struct link *idle[MAX_IDLE_LINKS]; /* the oldest first */
    size_t count;
};

/* Sends the request. NULL if that cannot be done; *is_gone then tells that no such session is live.
 */
struct link *link_ask(struct links *links, const char *name, const cJSON *request, bool *is_gone,
                      struct error *err);

/* The next line that has come, for the caller to delete; or NULL. */
cJSON *link_receive(struct link *link);

/* Once it has nothing under way. */
void link_put_back(struct links *links, struct link *link);

/* This cancels what is under way. Accepts NULL. */
void link_close(struct links *links, struct link *link);
void links_free(struct links *links);

#endif
