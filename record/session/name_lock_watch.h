/* Notices when a session's name lock is removed, as happens when the store is deleted. */
#ifndef RECORD_SESSION_NAME_LOCK_WATCH_H
#define RECORD_SESSION_NAME_LOCK_WATCH_H

#include "formats/base/loop.h"
#include "formats/store/registry.h"

struct name_lock_watch {
    const struct name_lock *name_lock;
    void (*on_lost)(void *user);
    void *user;
    int fd;
    struct descriptor notices;
    struct timer check;
};

/* Calls on_lost at most once. It lasts as long as the process. */
void name_lock_watch_start(struct name_lock_watch *watch, struct loop *loop,
                           const struct name_lock *name_lock, void (*on_lost)(void *user),
                           void *user);

#endif
