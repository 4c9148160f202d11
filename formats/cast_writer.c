#include "formats/cast_writer.h"

#include <inttypes.h>

#include "formats/json/json_string.h"

void cast_writer_start(struct cast_writer *writer, struct buf *out,
                       const struct cast_header *header)
{
    *writer = (struct cast_writer){.out = out, .version = header->version};
    cJSON *object = cast_header_to_json(header);
    json_write_line(out, object);
    cJSON_Delete(object);
}

void cast_writer_event(struct cast_writer *writer, micros time, enum cast_code code,
                       const char *data, size_t length)
{
    time = MAX(time, writer->previous);
    micros stamp = writer->version == 3 ? time - writer->previous : time;
    writer->previous = time;
    buf_printf(writer->out, "[%" PRId64 ".%06d, \"%c\", ", stamp / SECOND, (int)(stamp % SECOND),
               code);
    json_string_write(writer->out, data, length);
    buf_add_string(writer->out, "]\n");
}

void cast_writer_resize(struct cast_writer *writer, micros time, struct size size)
{
    char text[32];
    int length = snprintf(text, sizeof text, "%dx%d", size.cols, size.rows);
    cast_writer_event(writer, time, CAST_RESIZE, text, length);
}
