#include "formats/base/buf.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

void buf_add_repeated(struct buf *buf, char c, size_t count)
{
    memset(buf_reserve(buf, count), c, count);
    buf->length += count;
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char *end = buf_reserve(buf, 64);
    size_t room = buf->capacity - buf->length;
    int length = vsnprintf(end, room, format, args);
    if (length > 0 && (size_t)length >= room)
        vsnprintf(buf_reserve(buf, length), (size_t)length + 1, format, again);
    va_end(again);
    buf->length += MAX(length, 0);
}

void buf_add_integer(struct buf *buf, int64_t number)
{
    char text[sizeof "-9223372036854775808"];
    char *first = text + sizeof text;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    for (char *end = buf_reserve(buf, sizeof text); first < text + sizeof text; buf->length++)
        *end++ = *first++;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

void buf_drop(struct buf *buf, size_t count)
{
    buf->length -= count;
    if (count > 0 && buf->length > 0)
        memmove(buf->data, buf->data + count, buf->length);
}

bool buf_read_file(struct buf *buf, const char *path, size_t limit, struct error *err)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return fail(err, "cannot open %s: %s", path, strerror(errno));
    while (buf->length <= limit && !feof(file) && !ferror(file))
        buf->length += fread(buf_reserve(buf, BUFSIZ), 1, BUFSIZ, file);
    bool ok = !ferror(file) || fail(err, "cannot read %s: %s", path, strerror(errno));
    if (file != stdin)
        fclose(file);
    if (buf->length > limit)
        return fail(err, "%s is longer than the limit of %zu bytes", path, limit);
    return ok;
}

ssize_t buf_read(struct buf *buf, int fd)
{
    ssize_t length = read(fd, buf_reserve(buf, READ_SIZE), READ_SIZE);
    buf->length += MAX(length, 0);
    return length;
}

void buf_flush(struct buf *buf, FILE *file)
{
    if (buf->length > 0)
        fwrite(buf->data, 1, buf->length, file);
    buf->length = 0;
}

void buf_free(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}

char *format_string(const char *format, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    return buf_string(&text);
}

const char *buf_find_last(const struct buf *buf, const char *text)
{
    const char *last = NULL;
    for (const char *at = buf->data;
         at && (at = memmem(at, buf->data + buf->length - at, text, strlen(text))); at++)
        last = at;
    return last;
}
