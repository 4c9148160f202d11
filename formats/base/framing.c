#include "formats/base/framing.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

enum { LONGEST_HEADER = 8192 };

#define LENGTH_FIELD "Content-Length:"
#define HEADER_END "\r\n\r\n"

void unframer_read(struct unframer *unframer, int fd)
{
    struct buf *received = &unframer->received;
    if (unframer->taken > 0)
        buf_drop(received, unframer->taken);
    unframer->taken = 0;
    ssize_t length = buf_read(received, fd);
    unframer->at_end |= length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
}

static size_t unread(const struct unframer *unframer)
{
    return unframer->received.length - unframer->taken;
}

static const char *take(struct unframer *unframer, size_t length)
{
    unframer->taken += length;
    unframer->searched = 0;
    return buf_string(&unframer->received) + unframer->taken - length;
}

static enum frame_result next_line(struct unframer *unframer, size_t most, const char **frame,
                                   size_t *length)
{
    while (unread(unframer) > 0) {
        const char *start = unframer->received.data + unframer->taken;
        const char *newline =
            memchr(start + unframer->searched, '\n', unread(unframer) - unframer->searched);
        unframer->searched = newline ? (size_t)(newline - start) : unread(unframer);
        bool is_oversized = unframer->searched > most;
        bool was_skipping = unframer->skipping;
        if (!newline && !unframer->at_end && !is_oversized && !was_skipping)
            break;
        *length = unframer->searched;
        *frame = take(unframer, *length + (newline != NULL));
        unframer->skipping = !newline;
        if (!was_skipping && strspn(*frame, " \t\r") < *length)
            return is_oversized ? FRAME_OVERSIZED : FRAME_WHOLE;
    }
    return FRAME_NONE;
}

/* -1 if it has none. */
static int64_t content_length(const char *header, const char *end)
{
    int64_t length = -1;
    for (const char *line = header; line < end; line += strcspn(line, "\n") + 1) {
        if (strncasecmp(line, LENGTH_FIELD, strlen(LENGTH_FIELD)) != 0)
            continue;
        const char *digits = line + strlen(LENGTH_FIELD);
        const char *rest = scan_count(digits + strspn(digits, " \t"), &length);
        if (!rest || rest[strspn(rest, " \t")] != '\r')
            return -1;
    }
    return length;
}

static enum frame_result next_with_header(struct unframer *unframer, size_t most,
                                          const char **frame, size_t *length)
{
    size_t skipped = LESSER((uint64_t)unframer->skipping, unread(unframer));
    const char *header = take(unframer, skipped) + skipped;
    unframer->skipping -= (int64_t)skipped;
    if (unread(unframer) == 0)
        return FRAME_NONE;
    /* JSON with no header will not get one. */
    const char *end = *header == '{' ? NULL
                                     : memmem(header, LESSER(unread(unframer), LONGEST_HEADER),
                                              HEADER_END, strlen(HEADER_END));
    if (!end && unread(unframer) < LONGEST_HEADER && !unframer->at_end && *header != '{')
        return FRAME_NONE;
    int64_t announced = end ? content_length(header, end) : -1;
    size_t header_length = end ? end - header + strlen(HEADER_END) : 0;
    if (announced >= 0 && (uint64_t)announced > most) {
        take(unframer, header_length);
        unframer->skipping = announced;
        return FRAME_OVERSIZED;
    }
    bool is_whole = announced >= 0 && unread(unframer) >= header_length + announced;
    if (is_whole) {
        *length = announced;
        *frame = take(unframer, header_length + announced) + header_length;
        return FRAME_WHOLE;
    }
    if (announced >= 0 && !unframer->at_end)
        return FRAME_NONE;
    take(unframer, unread(unframer));
    unframer->at_end = true;
    return FRAME_LOST;
}

enum frame_result unframer_next(struct unframer *unframer, size_t most, const char **frame,
                                size_t *length)
{
    return (unframer->framing == FRAMING_LINES ? next_line : next_with_header)(unframer, most,
                                                                               frame, length);
}

void frame_write(enum framing framing, const cJSON *message, struct buf *out)
{
    if (framing == FRAMING_LINES) {
        json_write_line(out, message);
        return;
    }
    struct buf text = {0};
    json_write_line(&text, message);
    buf_printf(out, LENGTH_FIELD " %zu" HEADER_END, --text.length);
    buf_add(out, text.data, text.length);
    buf_free(&text);
}
