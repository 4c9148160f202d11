#include "formats/base/loop.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

#include "formats/os/os.h"

static void join(struct members *members, void *member)
{
    members->items =
        mem_grow(members->items, &members->capacity, members->count + 1, sizeof member);
    members->items[members->count++] = member;
}

static void leave(struct members *members, const void *member)
{
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i] == member)
            members->items[i] = NULL;
}

static void close_gaps(struct members *members)
{
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i])
            members->items[kept++] = members->items[i];
    members->count = kept;
}

void loop_add_descriptor(struct loop *loop, struct descriptor *descriptor)
{
    join(&loop->descriptors, descriptor);
}

void loop_add_timer(struct loop *loop, struct timer *timer)
{
    join(&loop->timers, timer);
}

void loop_add_hook(struct loop *loop, struct loop_hook *hook)
{
    join(&loop->hooks, hook);
}

void loop_remove(struct loop *loop, const void *member)
{
    leave(&loop->descriptors, member);
    leave(&loop->timers, member);
    leave(&loop->hooks, member);
}

static void fire_timers(struct loop *loop)
{
    micros now = monotonic_now();
    for (size_t i = 0; i < loop->timers.count; i++) {
        struct timer *timer = loop->timers.items[i];
        if (timer && timer->due <= now) {
            timer->due = NEVER;
            timer->fire(timer->user);
        }
    }
}

/* Returns when the next turn is due. */
static micros run_hooks(struct loop *loop)
{
    micros next = NEVER;
    for (enum loop_stage stage = 0; stage < STAGES && !loop->is_stopped; stage++) {
        for (size_t i = 0; i < loop->hooks.count; i++) {
            const struct loop_hook *hook = loop->hooks.items[i];
            micros due = hook && hook->stage == stage ? hook->run(hook->user) : NEVER;
            next = MIN(next, due);
        }
    }
    return next;
}

static void sleep_and_serve(struct loop *loop, micros until)
{
    close_gaps(&loop->descriptors);
    close_gaps(&loop->timers);
    close_gaps(&loop->hooks);
    for (size_t i = 0; i < loop->timers.count; i++)
        until = MIN(until, ((const struct timer *)loop->timers.items[i])->due);
    size_t count = loop->descriptors.count;
    loop->polled = mem_grow(loop->polled, &loop->polled_capacity, count, sizeof *loop->polled);
    for (size_t i = 0; i < count; i++) {
        const struct descriptor *descriptor = loop->descriptors.items[i];
        loop->polled[i] = descriptor->wanted(descriptor->user);
    }
    if (os_poll(loop->polled, count, poll_timeout(until)) <= 0)
        return;
    for (size_t i = 0; i < count; i++) {
        const struct descriptor *descriptor = loop->descriptors.items[i];
        if (descriptor && descriptor->ready && loop->polled[i].revents)
            descriptor->ready(descriptor->user, loop->polled[i]);
    }
}

void loop_run(struct loop *loop)
{
    for (loop->is_stopped = false; !loop->is_stopped;) {
        fire_timers(loop);
        micros next = run_hooks(loop);
        if (!loop->is_stopped && next != BEFORE_ANY_READ)
            sleep_and_serve(loop, next);
    }
}

struct stopper {
    struct loop *loop;
    int fd;
};

static struct pollfd poll_stopper(void *user)
{
    return (struct pollfd){((const struct stopper *)user)->fd, POLLIN, 0};
}

static void stop(void *user, struct pollfd result)
{
    (void)result;
    loop_stop(((const struct stopper *)user)->loop);
}

void loop_run_until_readable(struct loop *loop, int fd)
{
    struct descriptor descriptor = {poll_stopper, stop, &(struct stopper){loop, fd}};
    loop_add_descriptor(loop, &descriptor);
    loop_run(loop);
    loop_remove(loop, &descriptor);
}

void loop_stop(struct loop *loop)
{
    loop->is_stopped = true;
}

void loop_free(struct loop *loop)
{
    free(loop->descriptors.items);
    free(loop->timers.items);
    free(loop->hooks.items);
    free(loop->polled);
    *loop = (struct loop){0};
}

void fd_make_pollable(int fd)
{
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
}

int poll_timeout(micros deadline)
{
    if (deadline == NEVER)
        return -1;
    micros left = (deadline - monotonic_now() + MILLISECOND - 1) / MILLISECOND;
    return (int)MAX(MIN(left, INT_MAX), 0);
}
