/* asciicast v2 and v3: a header, and then one event a line. */
#include "formats/source/asciicast.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/json/json_string.h"

enum { MAX_LINE = MAX_EVENT_BYTES + 64 /* the data, and the time and code around it */ };

const char *read_number(const char *at, double *number)
{
    if (!at)
        return NULL;
    size_t length = strspn(at, "0123456789.eE+-");
    char *end;
    *number = strtod(at, &end);
    return length > 0 && end == at + length ? end : NULL;
}

enum header_result not_a_recording(const struct reader *reader, const char *why, struct error *err)
{
    if (reader->input.fault)
        error_set(err, STATUS_ERROR, "cannot read %s: %s", reader->name, reader->input.fault);
    else
        error_set(err, STATUS_ERROR, "%s is not a recording or a log: %s", reader->name, why);
    return HEADER_FAILED;
}

bool is_named_as_cast(const char *path)
{
    return text_ends_with(path, ".cast") || text_ends_with(path, ".cast.gz") ||
           text_ends_with(path, ".cast.zst");
}

/* Else it is the first line of a log in JSON. */
static bool is_meant_as_header(const struct reader *reader, const cJSON *object)
{
    bool has_screen = json_get(object, "width") || json_get(object, "term");
    return reader->is_forced || is_named_as_cast(reader->name) ||
           (cJSON_IsNumber(json_get(object, "version")) && has_screen) ||
           (json_get(object, "width") && json_get(object, "height")) ||
           (json_is(object, "type", "start") && json_get(object, "t") && json_get(object, "cols"));
}

enum header_result asciicast_take_header(struct reader *reader, const cJSON *object,
                                         struct cast_header *header, struct error *err)
{
    if (json_text(object, "ts") && json_text(object, "type"))
        return not_a_recording(reader, "this is an event log: give the .cast beside it", err);
    if (!cJSON_IsNumber(json_get(object, "version")))
        return not_a_recording(reader, "its header has no asciicast version", err);
    if (cast_header_from_json(header, object, err))
        return HEADER_READ;
    error_prefix(err, "%s", reader->name);
    return HEADER_FAILED;
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    struct input *input = &reader->input;
    if (*input_next(input) != '{')
        return HEADER_OF_ANOTHER_FORMAT;
    size_t length = input_measure_line(input, MAX_HEADER);
    cJSON *object = length <= MAX_HEADER ? json_parse(input_next(input), length) : NULL;
    enum header_result result;
    if (!object || !is_meant_as_header(reader, object) || json_get(object, "stdout") ||
        json_get(object, "out_txt")) {
        result = HEADER_OF_ANOTHER_FORMAT;
    } else if (json_integer(object, "version", 0) == 1 && !json_text(object, "ts")) {
        result = not_a_recording(reader, "this v1 header has no \"stdout\"", err);
    } else {
        result = asciicast_take_header(reader, object, header, err);
        input->at += length;
    }
    cJSON_Delete(object);
    return result;
}

/* The data of an exit or of an unknown event need not be a string. */
static const char *read_other_value(const char *at, const char *end, struct buf *data)
{
    while (end > at && end[-1] != ']')
        end--;
    cJSON *value = end > at && end - at < MAX_HEADER ? json_parse(at, end - 1 - at) : NULL;
    if (!value)
        return NULL;
    if (cJSON_IsNumber(value))
        buf_printf(data, "%d", value->valueint);
    cJSON_Delete(value);
    return end - 1;
}

static bool parse_event(struct reader *reader, const char *at, const char *end,
                        enum cast_code *code, struct buf *data)
{
    size_t start = data->length;
    double seconds = 0;
    at = expect(read_number(expect(at, '['), &seconds), ',');
    at = at ? expect(json_string_read(at, end, data), ',') : NULL;
    if (!at)
        return false;
    char letter = (char)(data->length == start + 1 ? data->data[start] : '\0');
    *code = letter && strchr("oirmx", letter) ? (enum cast_code)letter : CAST_UNKNOWN;
    data->length = start;
    bool any_value = *code == CAST_UNKNOWN || *code == CAST_EXIT;
    at =
        any_value && *at != '"' ? read_other_value(at, end, data) : json_string_read(at, end, data);
    if (expect(at, ']') != end)
        return false;
    micros before = reader->position.time;
    micros time = micros_from_seconds(seconds) + (reader->header->version == 3 ? before : 0);
    reader->position.time = MAX(before, MIN(time, LONGEST_TIME));
    return true;
}

/* Reads the numbers in the data, which begins at `start`. */
static enum cast_step interpret(const struct reader *reader, struct cast_event *event,
                                struct buf *data, size_t start, struct error *err)
{
    const char *text = buf_string(data) + start;
    struct size *size = &event->size;
    int64_t code;
    if (event->code == CAST_EXIT)
        event->exit_code = parse_integer(text, 0, INT32_MAX, &code) ? (int)code : -1;
    if (event->code != CAST_RESIZE)
        return CAST_GOT_EVENT;
    if (!parse_size(text, size) || size->cols == 0 || size->rows == 0)
        return reader_fault(event, data, start, "skipped a resize that gives no usable COLSxROWS");
    if (size_is_allowed(*size))
        return CAST_GOT_EVENT;
    error_set(err, STATUS_ERROR,
              "%s, line %ld: a resize to %s is over the limit of %d columns or rows", reader->name,
              reader->position.line, text, MAX_SCREEN_SIDE);
    return CAST_FAILED;
}

static enum cast_step next(struct reader *reader, struct cast_event *event, struct buf *data,
                           struct error *err)
{
    struct input *input = &reader->input;
    size_t start = data->length;
    for (;;) {
        event->line = reader->position.line + 1;
        if (input_skip_nuls(input))
            return reader_fault(event, data, start,
                                "skipped a run of NUL bytes, as a crash leaves");
        size_t length = input_measure_line(input, MAX_LINE);
        reader->position.line++;
        if (length == 0)
            return CAST_AT_END;
        char *line = input_next(input);
        if (length > MAX_LINE && line[length - 1] != '\0') {
            error_set(err, STATUS_ERROR, "%s, line %ld: the event is over the limit of 64 MB",
                      reader->name, event->line);
            return CAST_FAILED;
        }
        input->at += length;
        bool whole = line[length - 1] == '\n';
        char *end = line + length - whole;
        *end = '\0';
        const char *first = skip_space(line);
        if (first == end || *first == '#')
            continue;
        if (parse_event(reader, first, end, &event->code, data))
            return interpret(reader, event, data, start, err);
        return reader_fault(event, data, start,
                            whole ? "skipped a damaged line"
                                  : "the last line is cut short; the events before it are used");
    }
}

const struct source_format asciicast_format = {"asciicast", "line", FORMAT_IS_CAST, read_header,
                                               .next = next};
