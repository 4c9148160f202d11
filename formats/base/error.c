#include "formats/base/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *program_name = "ttyreel";

void error_set(struct error *err, int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    err->status = status;
}

bool error_prefix(struct error *err, const char *format, ...)
{
    const struct error cause = *err;
    struct error context;
    va_list args;
    va_start(args, format);
    vsnprintf(context.message, sizeof context.message, format, args);
    va_end(args);
    return fail_with(err, cause.status, "%s: %s", context.message, cause.message);
}
