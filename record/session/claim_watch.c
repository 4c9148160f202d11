#include "record/session/claim_watch.h"

#include <unistd.h>

#ifdef __linux__
#include <sys/inotify.h>
#endif

/* Where the kernel will not tell us. */
#define TIME_BETWEEN_LOOKS (10 * SECOND)

/* A descriptor that becomes readable when the file's links change, or -1. */
static int ask_for_notices(const char *path)
{
#ifdef __linux__
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0 || inotify_add_watch(fd, path, IN_ATTRIB) >= 0)
        return fd;
    close(fd);
#endif
    (void)path;
    return -1;
}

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
                                  ask_for_notices(claim->lock_path),
                                  .notices = {wanted, take_notice, watch},
                                  .look = {0, look, watch}};
    loop_add_descriptor(loop, &watch->notices);
    loop_add_timer(loop, &watch->look);
}
