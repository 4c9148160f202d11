#include "formats/base/framing.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

enum { LONGEST_HEADER = 8192 };

#define LENGTH_FIELD "Content-Length:"
#define HEADER_END "\r\n\r\n"

/* Frees the room of what has been taken. */
static void frame_reader_compact(struct frame_reader *reader)
{
    if (reader->taken > 0)
        buf_drop(&reader->received, reader->taken);
    reader->taken = 0;
}

void frame_reader_read(struct frame_reader *reader, int fd)
{
    frame_reader_compact(reader);
    ssize_t length = buf_read(&reader->received, fd);
    reader->at_end |= length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
}

static size_t unread(const struct frame_reader *reader)
{
    return reader->received.length - reader->taken;
}

static const char *take(struct frame_reader *reader, size_t length)
{
    reader->taken += length;
    reader->searched = 0;
    return buf_string(&reader->received) + reader->taken - length;
}

static enum frame_result next_line(struct frame_reader *reader, size_t max, const char **frame,
                                   size_t *length)
{
    while (unread(reader) > 0) {
        const char *start = reader->received.data + reader->taken;
        const char *newline =
            memchr(start + reader->searched, '\n', unread(reader) - reader->searched);
        reader->searched = newline ? (size_t)(newline - start) : unread(reader);
        bool is_oversized = reader->searched > max;
        bool was_skipping = reader->skipping;
        if (!newline && !reader->at_end && !is_oversized && !was_skipping)
            break;
        *length = reader->searched;
        *frame = take(reader, *length + (newline != NULL));
        reader->skipping = !newline;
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

static enum frame_result next_with_header(struct frame_reader *reader, size_t max,
                                          const char **frame, size_t *length)
{
    size_t skipped = MIN((uint64_t)reader->skipping, unread(reader));
    const char *header = take(reader, skipped) + skipped;
    reader->skipping -= (int64_t)skipped;
    if (unread(reader) == 0)
        return FRAME_NONE;
    /* JSON with no header will not get one. */
    const char *end = *header == '{' ? NULL
                                     : memmem(header, MIN(unread(reader), LONGEST_HEADER),
                                              HEADER_END, strlen(HEADER_END));
    if (!end && unread(reader) < LONGEST_HEADER && !reader->at_end && *header != '{')
        return FRAME_NONE;
    int64_t announced = end ? content_length(header, end) : -1;
    size_t header_length = end ? end - header + strlen(HEADER_END) : 0;
    if (announced >= 0 && (uint64_t)announced > max) {
        take(reader, header_length);
        reader->skipping = announced;
        return FRAME_OVERSIZED;
    }
    bool is_whole = announced >= 0 && unread(reader) >= header_length + announced;
    if (is_whole) {
        *length = announced;
        *frame = take(reader, header_length + announced) + header_length;
        return FRAME_WHOLE;
    }
    if (announced >= 0 && !reader->at_end)
        return FRAME_NONE;
    take(reader, unread(reader));
    reader->at_end = true;
    return FRAME_LOST;
}

enum frame_result frame_reader_next(struct frame_reader *reader, size_t max, const char **frame,
                                    size_t *length)
{
    return (reader->framing == FRAMING_LINES ? next_line : next_with_header)(reader, max, frame,
                                                                             length);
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

cJSON *frame_reader_next_json(struct frame_reader *reader)
{
    const char *frame;
    size_t length;
    bool is_whole = frame_reader_next(reader, SIZE_MAX, &frame, &length) == FRAME_WHOLE;
    return is_whole ? json_parse(frame, length) : NULL;
}

const char *frame_reader_take_rest(struct frame_reader *reader, size_t *length)
{
    *length = unread(reader);
    return take(reader, *length);
}
