/* Bytes queued for a descriptor whose reader may be slow, so that writing never blocks. */
#ifndef FORMATS_BASE_WRITE_QUEUE_H
#define FORMATS_BASE_WRITE_QUEUE_H

#include "formats/base/buf.h"

/* Append to `queue`, then call outlet_flush. */
struct outlet {
    int fd;      /* -1 if there is none */
    bool blocks; /* its mode is shared with other processes, and must stay as it is */
    struct buf queue;
    size_t sent;
    int failure; /* errno; from then on, everything queued is dropped */
};

/* For a regular file, or a descriptor that is already non-blocking. Takes it over. */
void outlet_open(struct outlet *outlet, int fd);

/* For a descriptor that was inherited, such as stdout, which stays open. */
void outlet_open_shared(struct outlet *outlet, int fd);

void outlet_flush(struct outlet *outlet);

/* Writes no more than `most` bytes. Returns how many went. */
size_t outlet_flush_some(struct outlet *outlet, size_t most);

static inline size_t outlet_pending(const struct outlet *outlet)
{
    return outlet->queue.length - outlet->sent;
}

void outlet_close(struct outlet *outlet);

#endif
