#include "formats/base/message.h"

#include <errno.h>

#include "formats/base/text.h"

bool quiet;

static void print_line(const char *kind, const char *message)
{
    struct buf line = {0};
    text_add_printable(&line, message);
    fprintf(stderr, "%s: %s%s\n", program_name, kind, buf_string(&line));
    buf_free(&line);
}

int error_report(const struct error *err)
{
    print_line("", err->message);
    return err->status;
}

int flush_results(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    print_line("cannot write to stdout: ", strerror(errno));
    return STATUS_ERROR;
}

PRINTF_LIKE(2, 0) static void remark(const char *kind, const char *format, va_list args)
{
    if (quiet)
        return;
    struct buf message = {0};
    buf_vprintf(&message, format, args);
    print_line(kind, buf_string(&message));
    buf_free(&message);
}

void warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    remark("warning: ", format, args);
    va_end(args);
}

void inform(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    remark("", format, args);
    va_end(args);
}
