/*
 * Warnings, notes and progress. Library code hands them to the sink of its thread, and whoever
 * called it decides where they go: a tool prints them, and a server returns them with the result.
 */
#ifndef FORMATS_BASE_MESSAGE_H
#define FORMATS_BASE_MESSAGE_H

#include "formats/base/buf.h"

enum message_kind { MESSAGE_NOTE, MESSAGE_WARNING, MESSAGE_ERROR, MESSAGE_DETAIL };

/* Either function may be NULL. A thread from thread_start has the sink of its starter. */
struct message_sink {
    void (*take)(void *user, enum message_kind kind, const char *text);
    void (*progress)(void *user, int64_t done, int64_t total);
    void *user;
};

extern _Thread_local struct message_sink message_sink;

void warn(const char *format, ...) PRINTF_LIKE(1, 2);
void inform(const char *format, ...) PRINTF_LIKE(1, 2);

/* For a failure after which the work goes on. */
void report_error(const struct error *err);

/* Lines that belong to the error before them, such as a screen. Accepts NULL. */
void report_details(const char *lines);

/* A total of 0 says that the work has ended. */
static inline void report_progress(int64_t done, int64_t total)
{
    if (message_sink.progress)
        message_sink.progress(message_sink.user, done, total);
}

/* A sink that appends each message as a line. */
struct message_sink message_sink_into(struct buf *lines);

/* Appends the message as one line, with control characters spelled out. */
void message_write_line(struct buf *out, enum message_kind kind, const char *text);

#endif
