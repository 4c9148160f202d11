#include "formats/base/write_queue.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_CAPACITY = 1 << 19 };

void outlet_open(struct outlet *outlet, int fd)
{
    *outlet = (struct outlet){.fd = fd};
}

void outlet_open_shared(struct outlet *outlet, int fd)
{
    /* Opening a terminal again gives a descriptor with a mode of its own. */
    const char *terminal = isatty(fd) ? ttyname(fd) : NULL;
    outlet_open(outlet,
                terminal ? open(terminal, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) : -1);
    if (outlet->fd >= 0)
        return;
    struct stat status;
    outlet->fd = fcntl(fd, F_DUPFD_CLOEXEC, 3);
    outlet->blocks = terminal || (fstat(fd, &status) == 0 &&
                                  (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

/* A pipe that polls as writable takes PIPE_BUF bytes without blocking. */
static ssize_t write_without_blocking(const struct outlet *outlet, size_t length)
{
    if (outlet->blocks && poll(&(struct pollfd){outlet->fd, POLLOUT, 0}, 1, 0) < 1) {
        errno = EAGAIN;
        return -1;
    }
    return write(outlet->fd, outlet->queue.data + outlet->sent,
                 outlet->blocks ? LESSER(length, PIPE_BUF) : length);
}

size_t outlet_flush_some(struct outlet *outlet, size_t most)
{
    size_t total = 0;
    while (total < most && outlet_pending(outlet) > 0 && outlet->fd >= 0 && !outlet->failure) {
        ssize_t written =
            write_without_blocking(outlet, LESSER(outlet_pending(outlet), most - total));
        if (written < 0 && errno != EAGAIN && errno != EINTR)
            outlet->failure = errno;
        if (written <= 0)
            break;
        outlet->sent += written;
        total += written;
    }
    if (outlet->failure || outlet->fd < 0)
        outlet->sent = outlet->queue.length;
    if (outlet->sent >= outlet_pending(outlet)) {
        buf_drop(&outlet->queue, outlet->sent);
        outlet->sent = 0;
    }
    if (outlet->queue.length == 0 && outlet->queue.capacity > KEPT_CAPACITY)
        buf_free(&outlet->queue);
    return total;
}

void outlet_flush(struct outlet *outlet)
{
    outlet_flush_some(outlet, SIZE_MAX);
}

void outlet_close(struct outlet *outlet)
{
    if (outlet->fd >= 0)
        close(outlet->fd);
    buf_free(&outlet->queue);
    outlet_open(outlet, -1);
}
