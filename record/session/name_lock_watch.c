#include "record/session/name_lock_watch.h"

#include <unistd.h>

#include "formats/os/os.h"

/* Where the kernel will not tell us. */
#define TIME_BETWEEN_LOOKS (10 * SECOND)

static void look(void *user)
{
    struct claim_watch *watch = user;
    if (registry_claim_is_lost(watch->claim)) {
        watch->fd = -1;
        watch->on_lost(watch->user);
    } else if (watch->fd < 0) {
        watch->look.due = monotonic_now() + TIME_BETWEEN_LOOKS;
    }
}

static struct pollfd wanted(void *user)
{
    return (struct pollfd){((const struct claim_watch *)user)->fd, POLLIN, 0};
}

static void take_notice(void *user, struct pollfd result)
{
    char notices[1024];
    (void)!read(result.fd, notices, sizeof notices);
    look(user);
}

void claim_watch_start(struct claim_watch *watch, struct loop *loop, const struct claim *claim,
                       void (*on_lost)(void *user), void *user)
{
    *watch = (struct claim_watch){claim,
                                  on_lost,
                                  user,
                                  os_watch_links(claim->lock_path),
                                  .notices = {wanted, take_notice, watch},
                                  .look = {0, look, watch}};
    loop_add_descriptor(loop, &watch->notices);
    loop_add_timer(loop, &watch->look);
}
