/* Cuts a stream into messages: at newlines, or by the headers of the Language Server Protocol. */
#ifndef FORMATS_BASE_FRAMING_H
#define FORMATS_BASE_FRAMING_H

#include "formats/json/json.h"

#define FRAMINGS "ndjson|lsp"
enum framing { FRAMING_LINES, FRAMING_HEADERS };

/* Zeroed, with the framing set, is ready. Append to `received`. */
struct frame_reader {
    enum framing framing;
    struct buf received;
    size_t taken;
    size_t searched;  /* bytes after those that are known to hold no newline */
    int64_t skipping; /* bytes of an oversized message; for lines, 1 until its end */
    bool at_end;
};

enum frame_result {
    FRAME_NONE, /* so far */
    FRAME_WHOLE,
    FRAME_OVERSIZED,
    FRAME_LOST, /* no later one can be found */
};

/* The frame is borrowed until the next call. */
enum frame_result frame_reader_next(struct frame_reader *reader, size_t max, const char **frame,
                                    size_t *length);

/*
 * The next message from a trusted sender, for the caller to delete; or NULL if there is none yet.
 */
cJSON *frame_reader_next_json(struct frame_reader *reader);

/* For a stream that goes on as plain bytes: all that has been read and not yet taken. */
const char *frame_reader_take_rest(struct frame_reader *reader, size_t *length);

/* Reads once, and notes the end. */
void frame_reader_read(struct frame_reader *reader, int fd);

void frame_write(enum framing framing, const cJSON *message, struct buf *out);

#endif
