#include "formats/base/framing.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

enum { LONGEST_HEADER = 8192 };

#define LENGTH_FIELD "Content-Length:"
#define HEADER_END "\r\n\r\n"

void frame_reader_read(struct frame_reader *frame_reader, int fd)
{
    struct buf *received = &frame_reader->received;
    if (frame_reader->taken > 0)
        buf_drop(received, frame_reader->taken);
    frame_reader->taken = 0;
    ssize_t length = buf_read(received, fd);
    frame_reader->at_end |= length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
}

static size_t unread(const struct frame_reader *frame_reader)
{
    return frame_reader->received.length - frame_reader->taken;
}

static const char *take(struct frame_reader *frame_reader, size_t length)
{
    frame_reader->taken += length;
    frame_reader->searched = 0;
    return buf_string(&frame_reader->received) + frame_reader->taken - length;
}

static enum frame_result next_line(struct frame_reader *frame_reader, size_t max,
                                   const char **frame, size_t *length)
{
    while (unread(frame_reader) > 0) {
        const char *start = frame_reader->received.data + frame_reader->taken;
        const char *newline = memchr(start + frame_reader->searched, '\n',
                                     unread(frame_reader) - frame_reader->searched);
        frame_reader->searched = newline ? (size_t)(newline - start) : unread(frame_reader);
        bool is_oversized = frame_reader->searched > max;
        bool was_skipping = frame_reader->skipping;
        if (!newline && !frame_reader->at_end && !is_oversized && !was_skipping)
            break;
        *length = frame_reader->searched;
        *frame = take(frame_reader, *length + (newline != NULL));
        frame_reader->skipping = !newline;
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

static enum frame_result next_with_header(struct frame_reader *frame_reader, size_t max,
                                          const char **frame, size_t *length)
{
    size_t skipped = MIN((uint64_t)frame_reader->skipping, unread(frame_reader));
    const char *header = take(frame_reader, skipped) + skipped;
    frame_reader->skipping -= (int64_t)skipped;
    if (unread(frame_reader) == 0)
        return FRAME_NONE;
    /* JSON with no header will not get one. */
    const char *end = *header == '{' ? NULL
                                     : memmem(header, MIN(unread(frame_reader), LONGEST_HEADER),
                                              HEADER_END, strlen(HEADER_END));
    if (!end && unread(frame_reader) < LONGEST_HEADER && !frame_reader->at_end && *header != '{')
        return FRAME_NONE;
    int64_t announced = end ? content_length(header, end) : -1;
    size_t header_length = end ? end - header + strlen(HEADER_END) : 0;
    if (announced >= 0 && (uint64_t)announced > max) {
        take(frame_reader, header_length);
        frame_reader->skipping = announced;
        return FRAME_OVERSIZED;
    }
    bool is_whole = announced >= 0 && unread(frame_reader) >= header_length + announced;
    if (is_whole) {
        *length = announced;
        *frame = take(frame_reader, header_length + announced) + header_length;
        return FRAME_WHOLE;
    }
    if (announced >= 0 && !frame_reader->at_end)
        return FRAME_NONE;
    take(frame_reader, unread(frame_reader));
    frame_reader->at_end = true;
    return FRAME_LOST;
}

enum frame_result frame_reader_next(struct frame_reader *frame_reader, size_t max,
                                    const char **frame, size_t *length)
{
    return (frame_reader->framing == FRAMING_LINES ? next_line : next_with_header)(
        frame_reader, max, frame, length);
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
