/* Helper programs, started without a shell. */
#ifndef FORMATS_BASE_PROCESS_H
#define FORMATS_BASE_PROCESS_H

#include <sys/types.h>

#include "formats/base/buf.h"

/* A pipe that no started program inherits by accident. */
bool private_pipe(int ends[2], struct error *err);

/*
 * Starts argv[0], looked up on $PATH, with these descriptors as its stdin, stdout
 * and stderr; -1 means /dev/null. Returns -1 and sets errno if it cannot.
 */
pid_t process_start(const char *const *argv, const int stdio[3]);

/*
 * The same in a session of its own, without the variables listed in `withheld`, unless it is NULL.
 */
pid_t process_start_apart(const char *const *argv, const int stdio[3], const char *const *withheld);

/* Like fork(), but the child has a session of its own, and every signal's default handling. */
pid_t process_fork(void);

/* The same, and the child has no descriptors but these, as for process_start. */
pid_t process_fork_apart(const int stdio[3]);

/* The path of another of our programs; `self` is this one's argv[0]. The caller frees it. */
char *process_path_beside(const char *self, const char *program);

/* The exit status as a shell would give it. */
int process_wait(pid_t pid);
int process_status(int wait_status);

#endif
