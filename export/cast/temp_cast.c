#include "export/cast/temp_cast.h"

#include <errno.h>

enum { LONGEST_MERGED = 1 << 20 };

bool temp_cast_open(struct temp_cast *temp, enum scratch_name name, struct cast_header header,
                    struct error *err)
{
    *temp = (struct temp_cast){scratch_path(name, err), .size = header.size};
    if (!temp->path)
        return false;
    temp->cast_file = fopen(temp->path, "we");
    temp->log_file = fopen(scratch_path(name + 1, err), "we");
    header.version = 2;
    header.is_export = false;
    cast_writer_start(&temp->writer, &temp->cast, &header);
    return (temp->cast_file && temp->log_file) ||
           fail(err, "cannot write %s: %s", temp->path, strerror(errno));
}

static void flush_output(struct temp_cast *temp)
{
    if (temp->output.length > 0)
        cast_writer_event(&temp->writer, temp->output_time, CAST_OUTPUT, temp->output.data,
                          temp->output.length);
    temp->output.length = 0;
    if (temp->cast.length >= OUTPUT_BATCH)
        buf_flush(&temp->cast, temp->cast_file);
}

void temp_cast_add_output(struct temp_cast *temp, micros time, const char *bytes, size_t length)
{
    if (time != temp->output_time || temp->output.length > LONGEST_MERGED)
        flush_output(temp);
    temp->output_time = time;
    buf_add(&temp->output, bytes, length);
}

void temp_cast_add_resize(struct temp_cast *temp, micros time, struct size size)
{
    flush_output(temp);
    if (size.cols != temp->size.cols || size.rows != temp->size.rows)
        cast_writer_resize(&temp->writer, time, size);
    temp->size = size;
}

void temp_cast_add_event(struct temp_cast *temp, micros time, enum cast_code code, const char *data,
                         size_t length)
{
    flush_output(temp);
    cast_writer_event(&temp->writer, time, code, data, length);
}

void temp_cast_add_entry(struct temp_cast *temp, micros time, cJSON *entry)
{
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "ts");
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "t");
    json_add_seconds(entry, "t", time);
    json_write_line(&temp->log, entry);
    if (temp->log.length >= OUTPUT_BATCH)
        buf_flush(&temp->log, temp->log_file);
}

static bool finish_file(FILE *file, struct buf *rest)
{
    if (file)
        buf_flush(rest, file);
    buf_free(rest);
    bool has_failed = !file || ferror(file);
    return file && fclose(file) == 0 && !has_failed;
}

const char *temp_cast_close(struct temp_cast *temp, bool is_complete, struct error *err)
{
    if (is_complete)
        flush_output(temp);
    bool is_written = finish_file(temp->cast_file, &temp->cast);
    is_written &= finish_file(temp->log_file, &temp->log);
    buf_free(&temp->output);
    if (is_complete && !is_written)
        error_set(err, STATUS_ERROR, "cannot write %s: %s", temp->path, strerror(errno));
    return is_complete && is_written ? temp->path : NULL;
}
