/* Plain terminal output, with no header and no times. */
#include "formats/source/records.h"

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)header, (void)err;
    return reader->is_forced ? HEADER_READ : HEADER_OF_ANOTHER_FORMAT;
}

static enum cast_step next(struct reader *reader, struct cast_event *event, struct buf *data,
                           struct error *err)
{
    (void)err;
    size_t available = input_fill(&reader->input, OUTPUT_CHUNK + 1);
    size_t length = output_chunk(input_next(&reader->input), available);
    event->code = CAST_OUTPUT;
    buf_add(data, input_next(&reader->input), length);
    reader->input.at += length;
    return length ? CAST_GOT_EVENT : CAST_AT_END;
}

const struct source_format raw_format = {"raw", "line", FORMAT_IS_LOG, read_header, .next = next};
