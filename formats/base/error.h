/*
 * Failures. Library code describes a failure in a struct error;
 * main prints it and chooses the exit status.
 */
#ifndef FORMATS_BASE_ERROR_H
#define FORMATS_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum status { STATUS_DONE = 0, STATUS_NO_MATCH = 1, STATUS_ERROR = 2 };

struct error {
    int status;
    char message[1024];
};

void error_set(struct error *err, int status, const char *format, ...) PRINTF_LIKE(3, 4);

/* Both fill err and yield false, so that `return fail(err, ...)` reads well. */
#define fail_with(err, status, ...) (error_set(err, status, __VA_ARGS__), false)
#define fail(err, ...) fail_with(err, STATUS_ERROR, __VA_ARGS__)

/* Puts "CONTEXT: " before the message in err. Returns false. */
bool error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

extern const char *program_name;

#endif
