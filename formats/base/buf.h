/* A growing run of bytes, which may contain NUL. A zeroed struct is empty. */
#ifndef FORMATS_BASE_BUF_H
#define FORMATS_BASE_BUF_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

#include "formats/base/error.h"
#include "formats/base/mem.h"

struct buf {
    char *data;
    size_t length;
    size_t capacity;
};

/* Returns the end of the content, with room there for `extra` bytes and a NUL. */
static inline char *buf_reserve(struct buf *buf, size_t extra)
{
    if (!buf->data || buf->length + extra >= buf->capacity)
        buf->data = mem_grow(buf->data, &buf->capacity, buf->length + extra + 1, 1);
    return buf->data + buf->length;
}

static inline void buf_add(struct buf *buf, const void *bytes, size_t length)
{
    if (length > 0)
        memcpy(buf_reserve(buf, length), bytes, length);
    buf->length += length;
}

static inline void buf_add_char(struct buf *buf, char c)
{
    *buf_reserve(buf, 1) = c;
    buf->length++;
}

static inline void buf_add_string(struct buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

/* The content with a NUL after it, borrowed until the next change. */
static inline char *buf_string(struct buf *buf)
{
    *buf_reserve(buf, 0) = '\0';
    return buf->data;
}

void buf_add_repeated(struct buf *buf, char c, size_t count);

/* In decimal. It is several times as fast as buf_printf. */
void buf_add_integer(struct buf *buf, int64_t number);

void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* The last place that has this text, or NULL. */
const char *buf_find_last(const struct buf *buf, const char *text);

/* Removes the first `count` bytes. */
void buf_drop(struct buf *buf, size_t count);

/* Appends a whole file ("-" is stdin), refusing one longer than limit. */
bool buf_read_file(struct buf *buf, const char *path, size_t limit, struct error *err);

/* Appends what one read(2) gives, up to READ_SIZE bytes, and returns as that does. */
enum { READ_SIZE = 1 << 16 };
ssize_t buf_read(struct buf *buf, int fd);

/* Long output is gathered, and flushed whenever there is this much. */
enum { OUTPUT_BATCH = 1 << 16 };

/* Writes the content and empties buf. A failure shows in ferror(file). */
void buf_flush(struct buf *buf, FILE *file);

void buf_free(struct buf *buf);

/* The caller frees the result. */
char *format_string(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
