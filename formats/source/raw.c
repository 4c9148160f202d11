/* Plain terminal output, with no header and no times. */
#include "formats/source/records.h"

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)header, (void)err;
    return reader->is_forced ? HEADER_READ : HEADER_OF_ANOTHER_FORMAT;
}

static enum cast_step next_raw(struct reader *reader, struct cast_event *event, struct buf *data,
                               struct error *err)
{
    (void)err;
    size_t available = input_fill(&reader->input, OUTPUT_CHUNK + 1);
    const char *bytes = input_next(&reader->input);
    size_t length = output_chunk(bytes, available);
    event->code = CAST_OUTPUT;
    event->line = reader->position.line + 1;
    for (const char *at = bytes; (at = memchr(at, '\n', bytes + length - at)); at++)
        reader->position.line++;
    buf_add(data, bytes, length);
    reader->input.at += length;
    return length ? CAST_GOT_EVENT : CAST_AT_END;
}

static enum cast_step next_text(struct reader *reader, struct cast_event *event, struct buf *data,
                                struct error *err)
{
    size_t start = data->length;
    enum cast_step step = next_raw(reader, event, data, err);
    data->length = start + restore_escapes(buf_string(data) + start, data->length - start);
    return step;
}

const struct source_format raw_format = {"raw", "line", FORMAT_IS_LOG | FORMAT_IS_PLAIN,
                                         read_header, .next = next_raw};

/* For text that was not declared to be raw. */
const struct source_format text_format = {"raw", "line", FORMAT_IS_LOG | FORMAT_IS_PLAIN,
                                          read_header, .next = next_text};
