/* A thread's files in /proc. */
#ifndef FORMATS_OS_LINUX_PROC_H
#define FORMATS_OS_LINUX_PROC_H

#include "formats/os/os.h"

/* Returns the length, or -1. */
ssize_t proc_read(struct thread thread, const char *name, uint64_t offset, void *bytes, size_t max);

enum { CALL_ARGUMENTS = 6 };

struct system_call {
    long number;
    uint64_t arguments[CALL_ARGUMENTS];
};

/* False if it runs, or cannot be looked at; errno is 0 in the first case. */
bool proc_read_call(struct thread thread, struct system_call *call);

#endif
