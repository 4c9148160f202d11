/* What one thread is blocked in, from Linux's /proc. */
#ifndef RECORD_WAITING_SYSTEM_CALL_H
#define RECORD_WAITING_SYSTEM_CALL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum thread_state {
    THREAD_READS = 1 << 0,         /* the terminal, and nothing else */
    THREAD_LISTENS = 1 << 1,       /* to the terminal, among others */
    THREAD_TIMED = 1 << 2,         /* with either of those: it has a timeout */
    THREAD_AWAITS_OTHERS = 1 << 3, /* events, of which input is none */
    THREAD_FOLLOWS = 1 << 4,       /* it waits for a child, a pipe or a lock */
    THREAD_WORKS = 1 << 5,         /* or sleeps */
    THREAD_HIDDEN = 1 << 6,
    THREAD_AWAITS_OUTSIDE = 1 << 7, /* a socket, a timer or another device; only if asked for */
};

struct thread {
    pid_t process, id;
    dev_t terminal;
    pid_t session; /* the terminal's */
    bool tells_outside;
};

bool thread_has_terminal(struct thread thread, int fd);

/* A set of enum thread_state. */
unsigned thread_state(struct thread thread);

#ifdef __linux__

/* From one of its files in /proc. Returns the length, or -1. */
ssize_t thread_read(struct thread thread, const char *name, uint64_t offset, void *bytes,
                    size_t most);

enum { CALL_ARGUMENTS = 6 };

struct system_call {
    long number;
    uint64_t arguments[CALL_ARGUMENTS];
};

/* False if it runs, or cannot be looked at; errno is 0 in the first case. */
bool thread_read_call(struct thread thread, struct system_call *call);

#endif

#endif
