/* Bytes queued for a descriptor whose reader may be slow, so that writing never blocks. */
#ifndef FORMATS_BASE_WRITE_QUEUE_H
#define FORMATS_BASE_WRITE_QUEUE_H

#include "formats/base/buf.h"

/* Append to `queue`, then call write_queue_flush. */
struct write_queue {
    int fd;         /* -1 if there is none */
    bool blocks;    /* its mode is shared with other processes, and must stay as it is */
    bool is_socket; /* set it, and a reader that has gone raises no SIGPIPE */
    struct buf queue;
    size_t sent;
    int failure; /* errno; from then on, everything queued is dropped */
};

/* For a regular file, or a descriptor that is already non-blocking. Takes it over. */
void write_queue_open(struct write_queue *write_queue, int fd);

/* For a descriptor that was inherited, such as stdout, which stays open. */
void write_queue_open_shared(struct write_queue *write_queue, int fd);

void write_queue_flush(struct write_queue *write_queue);

/* Writes no more than `max` bytes. Returns how many went. */
size_t write_queue_flush_some(struct write_queue *write_queue, size_t max);

static inline size_t write_queue_pending(const struct write_queue *write_queue)
{
    return write_queue->queue.length - write_queue->sent;
}

void write_queue_close(struct write_queue *write_queue);

/* Blocks until all is written, for a descriptor that needs no queue. */
bool write_fully(int fd, const char *bytes, size_t length);

#endif
