/*
 * A single-threaded poll loop. Descriptors, timers and hooks can be added and removed at any time,
 * even from a callback. The loop owns none of them.
 */
#ifndef FORMATS_BASE_LOOP_H
#define FORMATS_BASE_LOOP_H

#include <poll.h>

#include "formats/base/mem.h"
#include "formats/base/units.h"

struct descriptor {
    /* Asked before each sleep. A negative fd is not waited for. */
    struct pollfd (*wanted)(void *user);
    void (*ready)(void *user, struct pollfd result); /* may be NULL, if waking is enough */
    void *user;
};

struct timer {
    micros due; /* monotonic; it is set to NEVER just before it fires */
    void (*fire)(void *user);
    void *user;
};

/* Hooks run in this order, as a client that gets a reply may go on to read the files. */
enum loop_stage { STAGE_ACT, STAGE_STORE, STAGE_REPLY, STAGES };

/* A hook returns this for another turn at once, with no descriptor served in between. */
#define BEFORE_ANY_READ ((micros)-1)

/* A function that runs in every turn of the loop, whatever woke it. */
struct loop_hook {
    enum loop_stage stage;
    micros (*run)(void *user); /* returns when to run again at the latest */
    void *user;
};

/* In the order in which they joined, with NULL for those that left during this turn. */
struct members {
    void **items;
    size_t count, capacity;
};

/* Zeroed is empty. */
struct loop {
    struct members descriptors, timers, hooks;
    struct pollfd *polled;
    size_t polled_capacity;
    bool is_stopped;
};

void loop_add_descriptor(struct loop *loop, struct descriptor *descriptor);
void loop_add_timer(struct loop *loop, struct timer *timer);
void loop_add_hook(struct loop *loop, struct loop_hook *hook);

/* Any of the three. Does nothing if it is not in the loop. */
void loop_remove(struct loop *loop, const void *member);

/* Each turn fires the timers that are due, runs the hooks, sleeps, and serves the descriptors. */
void loop_run(struct loop *loop);

/* The same, and it also stops once fd is readable. */
void loop_run_until_readable(struct loop *loop, int fd);

/* No later stage of this turn is run. */
void loop_stop(struct loop *loop);

void loop_free(struct loop *loop);

/* Makes fd non-blocking, and closed on exec. */
void fd_make_pollable(int fd);

/* The timeout with which poll wakes at a monotonic deadline, or never for NEVER. */
int poll_timeout(micros deadline);

#endif
