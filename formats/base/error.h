/*
 * Failures and messages. Library code describes a failure in a struct error;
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

/* Prints err as one line and returns its status. */
int error_report(const struct error *err);

/* Returns status, or STATUS_ERROR with a message if stdout could not be written. */
int flush_results(int status);

extern const char *program_name;
extern bool quiet;

/* One line on stderr, with control characters made harmless. -q silences both. */
void warn(const char *format, ...) PRINTF_LIKE(1, 2);
void inform(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
