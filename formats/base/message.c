#include "formats/base/message.h"

#include <pthread.h>
#include <stdlib.h>

#include "formats/base/text.h"

_Thread_local struct message_sink message_sink;

PRINTF_LIKE(2, 0) static void send(enum message_kind kind, const char *format, va_list args)
{
    struct buf text = {0};
    buf_vprintf(&text, format, args);
    if (message_sink.take)
        message_sink.take(message_sink.user, kind, buf_string(&text));
    buf_free(&text);
}

void warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    send(MESSAGE_WARNING, format, args);
    va_end(args);
}

void inform(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    send(MESSAGE_NOTE, format, args);
    va_end(args);
}

void report_error(const struct error *err)
{
    if (message_sink.take)
        message_sink.take(message_sink.user, MESSAGE_ERROR, err->message);
}

void report_details(const char *lines)
{
    while (message_sink.take && lines && *lines) {
        char *line = mem_string_until(lines, "\n");
        message_sink.take(message_sink.user, MESSAGE_DETAIL, line);
        lines += strlen(line);
        lines += *lines == '\n';
        free(line);
    }
}

void message_write_line(struct buf *out, enum message_kind kind, const char *text)
{
    buf_add_string(out, kind == MESSAGE_WARNING ? "warning: " : "");
    text_add_printable(out, text);
    buf_add_char(out, '\n');
}

static void append_message(void *lines, enum message_kind kind, const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    message_write_line(lines, kind, text);
    pthread_mutex_unlock(&lock);
}

struct message_sink message_sink_into(struct buf *lines)
{
    return (struct message_sink){append_message, .user = lines};
}
