/* Plain terminal output, with no header and no times. */
#include "formats/source/format.h"

enum { CHUNK = 1 << 15 };

/* Ends each chunk with a line where it can, as searches look at the screen after each. */
static enum cast_step next(struct reader *reader, struct cast_event *event, struct buf *data,
                           struct error *err)
{
    (void)err;
    size_t available = input_fill(&reader->input, CHUNK + 1);
    const char *chunk = input_next(&reader->input);
    size_t length = LESSER(available, CHUNK);
    while (available > CHUNK && length > 0 && chunk[length - 1] != '\n')
        length--;
    length = length ? length : LESSER(available, CHUNK);
    event->code = CAST_OUTPUT;
    buf_add(data, chunk, length);
    reader->input.at += length;
    return length ? CAST_GOT_EVENT : CAST_AT_END;
}

const struct source_format raw_format = {NULL, next, "line", false};
