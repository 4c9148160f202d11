/*
 * Everything that POSIX does not cover. The Makefile links either linux*.c or portable.c, whose
 * answers about other processes are "unknown".
 */
#ifndef FORMATS_OS_OS_H
#define FORMATS_OS_OS_H

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

#include "formats/base/units.h"

/* The cores that this process may run on. */
int os_core_count(void);

/* As poll, which on macOS refuses terminals and all other devices. */
int os_poll(struct pollfd *fds, size_t count, int timeout);

/* Whether credentials are kept through macOS's `security`, and not through libsecret. */
bool os_has_keychain(void);

/* In canonical mode the kernel may drop the rest of a line that is longer. */
size_t os_longest_line(void);

bool os_socket_peer_is_us(int fd);

struct timespec os_change_time(const struct stat *status);

/* A descriptor that becomes readable when the file's links change, or -1. */
int os_watch_links(const char *path);

/* For the caller to free; NULL if it is unknown. */
char *os_working_folder(pid_t process);

/* Its arguments with spaces between, for the caller to free; NULL if they are unknown. */
char *os_command_line(pid_t process);

/* ---- Other processes */

struct os_ids;

/* NULL if they cannot be listed; errno is ENOENT if the process has gone. */
struct os_ids *os_list_processes(void);
struct os_ids *os_list_threads(pid_t process);

/* Both accept NULL, as a list of none. */
bool os_ids_next(struct os_ids *ids, pid_t *id);
void os_ids_close(struct os_ids *ids);

/* A thread, and the terminal that we ask about. */
struct thread {
    pid_t process, id;
    dev_t terminal;
    pid_t session; /* the terminal's */
    bool tells_outside;
};

bool os_thread_has_terminal(struct thread thread, int fd);

enum thread_state {
    THREAD_READS = 1 << 0,         /* the terminal, and nothing else */
    THREAD_LISTENS = 1 << 1,       /* to the terminal, among others */
    THREAD_TIMED = 1 << 2,         /* with one of the two above: it has a timeout */
    THREAD_AWAITS_OTHERS = 1 << 3, /* it waits for events, but not for the terminal */
    THREAD_FOLLOWS = 1 << 4,       /* it waits for a child, a pipe or a lock */
    THREAD_WORKS = 1 << 5,         /* or sleeps */
    THREAD_HIDDEN = 1 << 6,
    THREAD_AWAITS_OUTSIDE = 1 << 7, /* a socket, a timer or another device; with tells_outside */
    THREAD_AWAITS_SOCKET = 1 << 8,  /* with that one */
};

/* A set of enum thread_state. */
unsigned os_thread_state(struct thread thread);

/* For a report. Of a process's threads, the one that is last in this order tells most. */
#define WAIT_OBJECTS "unknown|child|lock|event|timer|pipe|file|socket|terminal|cpu"
enum wait_object {
    WAITS_UNKNOWN,
    WAITS_FOR_CHILD,
    WAITS_FOR_LOCK,
    WAITS_FOR_EVENT,
    WAITS_FOR_TIMER,
    WAITS_FOR_PIPE,
    WAITS_FOR_FILE,
    WAITS_FOR_SOCKET,
    WAITS_FOR_TERMINAL,
    WAITS_FOR_CPU, /* it runs */
};

enum wait_object os_thread_wait(struct thread thread);

struct process_facts {
    struct label name; /* of its program */
    micros age;
};

/* False if it is gone, a zombie, or cannot be looked at. */
bool os_process_facts(pid_t process, struct process_facts *facts);

/* From the field of struct rusage, whose unit differs between systems. */
int64_t os_kilobytes_of_rss(long max_rss);

struct thread_sleep {
    enum { THREAD_AWAKE, THREAD_ASLEEP, THREAD_HALTED } phase;
    uint64_t stamp; /* changes whenever the thread has run; 0 if that cannot be told */
    bool is_timed;
    micros length;
    bool is_remainder; /* only its end is known, so the length is what is left of it now */
};

struct thread_sleep os_thread_sleep(struct thread thread);

#endif
