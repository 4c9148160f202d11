#include "record/session/name_lock_watch.h"

#include <unistd.h>

#include "formats/os/os.h"

/* How often to check, on systems that cannot watch a file. */
#define CHECK_INTERVAL (10 * SECOND)

static void check(void *user)
{
    struct name_lock_watch *watch = user;
    if (registry_lock_is_lost(watch->name_lock)) {
        watch->fd = -1;
        watch->on_lost(watch->user);
    } else if (watch->fd < 0) {
        watch->check.due = monotonic_now() + CHECK_INTERVAL;
    }
}

static struct pollfd wanted(void *user)
{
    return (struct pollfd){((const struct name_lock_watch *)user)->fd, POLLIN, 0};
}

static void take_notice(void *user, struct pollfd result)
{
    char notices[1024];
    (void)!read(result.fd, notices, sizeof notices);
    check(user);
}

void name_lock_watch_start(struct name_lock_watch *watch, struct loop *loop,
                           const struct name_lock *name_lock, void (*on_lost)(void *user),
                           void *user)
{
    *watch = (struct name_lock_watch){name_lock,
                                      on_lost,
                                      user,
                                      os_watch_links(name_lock->lock_path),
                                      .notices = {wanted, take_notice, watch},
                                      .check = {0, check, watch}};
    loop_add_descriptor(loop, &watch->notices);
    loop_add_timer(loop, &watch->check);
}
