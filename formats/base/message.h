/* What a tool says on stderr. */
#ifndef FORMATS_BASE_MESSAGE_H
#define FORMATS_BASE_MESSAGE_H

#include "formats/base/error.h"

/* Prints err as one line and returns its status. */
int error_report(const struct error *err);

/* Returns status, or STATUS_ERROR with a message if stdout could not be written. */
int flush_results(int status);

extern bool quiet;

/* One line on stderr, with control characters made harmless. -q silences both. */
void warn(const char *format, ...) PRINTF_LIKE(1, 2);
void inform(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
