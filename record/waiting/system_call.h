/* What one thread is blocked in, from Linux's /proc. */
#ifndef RECORD_WAITING_SYSTEM_CALL_H
#define RECORD_WAITING_SYSTEM_CALL_H

#include <stdbool.h>
#include <sys/types.h>

enum thread_state {
    THREAD_READS = 1 << 0,         /* the terminal, and nothing else */
    THREAD_LISTENS = 1 << 1,       /* to the terminal, among others */
    THREAD_TIMED = 1 << 2,         /* with either of those: it has a timeout */
    THREAD_AWAITS_OTHERS = 1 << 3, /* events, of which input is none */
    THREAD_FOLLOWS = 1 << 4,       /* it waits for a child, a pipe or a lock */
    THREAD_WORKS = 1 << 5,         /* or sleeps */
    THREAD_HIDDEN = 1 << 6,
};

struct thread {
    pid_t process, id;
    dev_t terminal;
    pid_t session; /* the terminal's */
};

bool thread_has_terminal(struct thread thread, int fd);

/* A set of enum thread_state. */
unsigned thread_state(struct thread thread);

#endif
