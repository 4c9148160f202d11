#include "formats/source/records.h"

#include "formats/base/text.h"

static void give(struct reader *reader, struct cast_event event, const char *data)
{
    event.time = reader->position.time;
    event.line = reader->position.line;
    buf_add(&reader->queue.packed, &event, sizeof event);
    buf_add(&reader->queue.packed, data, event.length);
}

static void take_queued(struct event_queue *queue, struct cast_event *event, struct buf *data)
{
    const char *next = queue->packed.data + queue->at;
    mem_take(&next, event, sizeof *event);
    if (data)
        buf_add(data, next, event->length);
    queue->at += sizeof *event + event->length;
}

static void read_record(const struct source_format *format, struct reader *reader)
{
    struct event_queue *queue = &reader->queue;
    struct file_position *position = &reader->position;
    queue->before = *position;
    queue->packed.length = queue->at = 0;
    position->part = 0;
    format->read_record(reader);
    position->offset = input_offset(&reader->input);
    for (size_t i = 0; i < MAX_DATA_FILES; i++)
        position->data_offsets[i] = input_offset(&reader->data[i]);
    struct cast_event given;
    for (int i = 0; i < queue->before.part && queue->at < queue->packed.length; i++)
        take_queued(queue, &given, NULL);
}

enum cast_step records_next(const struct source_format *format, struct reader *reader,
                            struct cast_event *event, struct buf *data)
{
    struct event_queue *queue = &reader->queue;
    while (queue->at == queue->packed.length) {
        if (reader->position.has_ended)
            return CAST_AT_END;
        read_record(format, reader);
    }
    take_queued(queue, event, data);
    queue->before.part++;
    event->after = queue->at < queue->packed.length ? queue->before : reader->position;
    return CAST_GOT_EVENT;
}

void give_output(struct reader *reader, const char *bytes, size_t length)
{
    if (length > 0)
        give(reader, (struct cast_event){.code = CAST_OUTPUT, .length = length}, bytes);
}

void give_marker(struct reader *reader, const char *label, size_t length)
{
    give(reader, (struct cast_event){.code = CAST_MARKER, .length = length}, label);
}

void give_fault(struct reader *reader, const char *what)
{
    give(reader, (struct cast_event){.code = CAST_FAULT, .length = strlen(what)}, what);
}

void give_resize(struct reader *reader, int64_t cols, int64_t rows)
{
    if (cols < 1 || rows < 1 || cols > MAX_SCREEN_SIDE || rows > MAX_SCREEN_SIDE)
        give_fault(reader, "skipped a resize that is not to 1 to 1000 columns and rows");
    else
        give(reader, (struct cast_event){.code = CAST_RESIZE, .size = {(int)cols, (int)rows}}, "");
}

void give_end(struct reader *reader)
{
    struct file_position *position = &reader->position;
    if (reader->input.cut_short)
        give_fault(reader, INPUT_CUT_SHORT);
    give(reader,
         (struct cast_event){.code = position->has_status ? CAST_EXIT : CAST_UNKNOWN,
                             .exit_code = position->status},
         "");
    position->has_ended = true;
}

void give_up(struct reader *reader, const char *why)
{
    give_fault(reader, why);
    reader->position.has_ended = true;
}

void note_status(struct reader *reader, int64_t status)
{
    if (status < 0 || status > INT32_MAX)
        return;
    reader->position.status = (int)status;
    reader->position.has_status = true;
}

void note_date(struct reader *reader, micros date)
{
    struct file_position *position = &reader->position;
    if (!position->has_origin)
        position->origin = date;
    position->has_origin = true;
    position->time = MAX(position->time, MIN(date - position->origin, LONGEST_TIME));
}

void note_delay(struct reader *reader, double seconds)
{
    struct file_position *position = &reader->position;
    position->seconds += MAX(seconds, 0);
    position->time = MAX(position->time, micros_from_seconds(position->seconds));
}

char *take_record_line(struct reader *reader)
{
    struct input *input = &reader->input;
    size_t length = input_measure_line(input, MAX_RECORD_LINE);
    char *line = input_next(input);
    reader->position.line++;
    if (length > MAX_RECORD_LINE)
        give_fault(reader, "the line is over the limit of 1 MB; what came before it is used");
    else if (length > 0 && line[length - 1] != '\n')
        give_fault(reader, "the last line is cut short; what came before it is used");
    if (length == 0 || length > MAX_RECORD_LINE || line[length - 1] != '\n')
        return NULL;
    input->at += length;
    bool has_return = length > 1 && line[length - 2] == '\r';
    line[length - (has_return ? 2 : 1)] = '\0';
    return line;
}

void take_data(struct reader *reader, int file, int64_t length, bool shows)
{
    struct input *data = &reader->data[file];
    if (length < 0 || length > MAX_EVENT_BYTES) {
        give_up(reader, "the count of bytes is not from 0 to 64 MB; what came before it is used");
        return;
    }
    size_t available = data->bytes.data ? input_fill(data, length) : 0;
    size_t taken = MIN(available, (size_t)length);
    if (shows && taken > 0)
        give_output(reader, input_next(data), taken);
    data->at += taken;
    if (taken < (size_t)length)
        give_up(reader, data->fault ? "the output that it times is damaged from here on"
                                    : "the output that it times is cut short here");
}

size_t restore_escapes(char *text, size_t length)
{
    const char *end = text + length;
    char *from = memchr(text, '^', length);
    if (!from)
        return length;
    char *to = from;
    for (; from < end; from++) {
        const char *parameters = *from == '^' ? text_after(from, "^[[") : NULL;
        bool is_escape =
            parameters && is_among(parameters[strspn(parameters, "0123456789;:?")], "mKJGhl");
        *to++ = (char)(is_escape ? '\033' : *from);
        from += is_escape;
    }
    *to = '\0';
    return to - text;
}

/* Searches look at the screen after each event, and should not see half a line. */
size_t output_chunk(const char *bytes, size_t available)
{
    size_t length = MIN(available, OUTPUT_CHUNK);
    while (available > OUTPUT_CHUNK && length > 0 && bytes[length - 1] != '\n')
        length--;
    return length ? length : MIN(available, OUTPUT_CHUNK);
}
