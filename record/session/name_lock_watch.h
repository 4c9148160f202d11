/* Notices when a session's name is taken from under it, as removing the store does. */
#ifndef RECORD_SESSION_NAME_LOCK_WATCH_H
#define RECORD_SESSION_NAME_LOCK_WATCH_H

#include "formats/base/loop.h"
#include "formats/store/registry.h"

struct claim_watch {
    const struct claim *claim;
    void (*on_lost)(void *user);
    void *user;
    int fd;
    struct descriptor notices;
    struct timer look;
};

/* Calls on_lost at most once. It lasts as long as the process. */
void claim_watch_start(struct claim_watch *watch, struct loop *loop, const struct claim *claim,
                       void (*on_lost)(void *user), void *user);

#endif
