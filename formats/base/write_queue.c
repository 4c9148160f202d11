#include "formats/base/write_queue.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/os/os.h"

enum { KEPT_CAPACITY = 1 << 19 };

void write_queue_open(struct write_queue *write_queue, int fd)
{
    *write_queue = (struct write_queue){.fd = fd};
}

void write_queue_open_shared(struct write_queue *write_queue, int fd)
{
    /* Opening the terminal again lets us make it non-blocking without affecting other processes. */
    const char *terminal = isatty(fd) ? ttyname(fd) : NULL;
    write_queue_open(write_queue,
                     terminal ? open(terminal, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) : -1);
    if (write_queue->fd >= 0)
        return;
    struct stat status;
    write_queue->fd = fcntl(fd, F_DUPFD_CLOEXEC, 3);
    write_queue->blocks = terminal || (fstat(fd, &status) == 0 &&
                                       (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

/* A pipe that polls as writable takes PIPE_BUF bytes without blocking. */
static ssize_t write_without_blocking(const struct write_queue *write_queue, size_t length)
{
    if (write_queue->blocks && os_poll(&(struct pollfd){write_queue->fd, POLLOUT, 0}, 1, 0) < 1) {
        errno = EAGAIN;
        return -1;
    }
    const char *bytes = write_queue->queue.data + write_queue->sent;
    if (write_queue->is_socket)
        return send(write_queue->fd, bytes, length, MSG_NOSIGNAL);
    return write(write_queue->fd, bytes, write_queue->blocks ? MIN(length, PIPE_BUF) : length);
}

size_t write_queue_flush_some(struct write_queue *write_queue, size_t max)
{
    size_t total = 0;
    while (total < max && write_queue_pending(write_queue) > 0 && write_queue->fd >= 0 &&
           !write_queue->failure) {
        ssize_t written =
            write_without_blocking(write_queue, MIN(write_queue_pending(write_queue), max - total));
        if (written < 0 && errno != EAGAIN && errno != EINTR)
            write_queue->failure = errno;
        if (written <= 0)
            break;
        write_queue->sent += written;
        total += written;
    }
    if (write_queue->failure || write_queue->fd < 0)
        write_queue->sent = write_queue->queue.length;
    if (write_queue->sent >= write_queue_pending(write_queue)) {
        buf_drop(&write_queue->queue, write_queue->sent);
        write_queue->sent = 0;
    }
    if (write_queue->queue.length == 0 && write_queue->queue.capacity > KEPT_CAPACITY)
        buf_free(&write_queue->queue);
    return total;
}

void write_queue_flush(struct write_queue *write_queue)
{
    write_queue_flush_some(write_queue, SIZE_MAX);
}

void write_queue_close(struct write_queue *write_queue)
{
    if (write_queue->fd >= 0)
        close(write_queue->fd);
    buf_free(&write_queue->queue);
    write_queue_open(write_queue, -1);
}

bool write_fully(int fd, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(fd, bytes, length);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += MAX(written, 0);
        length -= MAX(written, 0);
    }
    return true;
}
