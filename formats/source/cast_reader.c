#include "formats/source/cast_reader.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/json/json_string.h"
#include "formats/source/input.h"

enum {
    MAX_LINE = MAX_EVENT_BYTES + 64, /* the data, and the time and code around it */
    MAX_HEADER = 1000000,
    MAX_WARNINGS = 20,
    RAW_CHUNK = 1 << 15,
};

struct cast_reader {
    struct input input;
    struct cast_source *source;
    struct cast_header header;
    struct buf data;
    long line; /* in v1, the frame */
    micros time;
    double v1_clock; /* summed before rounding, so that short delays do not drift */
};

static void warn_at_line(struct cast_reader *reader, const char *what)
{
    struct cast_source *source = reader->source;
    if (reader->line <= source->warned_to || source->warnings > MAX_WARNINGS)
        return;
    source->warned_to = reader->line;
    if (source->warnings++ == MAX_WARNINGS)
        warn("%s has more faults, which are not listed", source->name);
    else
        warn("%s, %s %ld: %s", source->name, reader->header.version == 1 ? "frame" : "line",
             reader->line, what);
}

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n')
        at++;
    return at;
}

/* The parsers below pass NULL along, and rely on a NUL after the text. */
static const char *expect(const char *at, char punctuation)
{
    at = at ? skip_space(at) : NULL;
    return at && *at == punctuation ? skip_space(at + 1) : NULL;
}

static const char *read_number(const char *at, double *number)
{
    if (!at)
        return NULL;
    size_t length = strspn(at, "0123456789.eE+-");
    char *end;
    *number = strtod(at, &end);
    return length > 0 && end == at + length ? end : NULL;
}

/* The closing quote of the string that opens at `at`, or the NUL where it breaks off. */
static const char *string_end(const char *at)
{
    for (at += *at != '\0'; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at;
}

/* The '[' of the top-level "stdout" member that marks a v1 document, or NULL. */
static const char *find_v1_frames(const char *at)
{
    for (int depth = 0; *at; at += *at != '\0') {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (depth <= 0)
            break;
        if (*at != '"')
            continue;
        bool is_key = depth == 1 && text_starts_with(at, "\"stdout\"");
        at = string_end(at);
        const char *value = is_key ? expect(at + 1, ':') : NULL;
        if (value && *value == '[')
            return value;
    }
    return NULL;
}

/* The place after the array that opens at `at`, or NULL if the text ends first. */
static const char *array_end(const char *at)
{
    for (int depth = 0; *at; at += *at != '\0') {
        depth += (*at == '[') - (*at == ']');
        if (depth == 0)
            return at + 1;
        if (*at == '"')
            at = string_end(at);
    }
    return NULL;
}

static bool not_a_recording(const struct cast_reader *reader, const char *hint, struct error *err)
{
    if (reader->input.fault)
        return fail(err, "cannot read %s: %s", reader->source->name, reader->input.fault);
    return fail(err, "%s is not a recording: expected asciicast v1, v2 or v3, in UTF-8%s",
                reader->source->name, hint);
}

static bool take_header(struct cast_reader *reader, const cJSON *object, struct error *err)
{
    if (json_text(object, "ts") && json_text(object, "type"))
        return not_a_recording(reader, " (this is an event log: give the .cast beside it)", err);
    if (!cJSON_IsNumber(json_get(object, "version")))
        return not_a_recording(reader, "", err);
    if (!cast_header_from_json(&reader->header, object, err))
        return error_prefix(err, "%s", reader->source->name);
    struct size *size = &reader->header.size;
    if (size->cols == 0 || size->rows == 0) {
        *size = (struct size){size->cols ? size->cols : 80, size->rows ? size->rows : 24};
        warn_at_line(reader, "the screen's size is 0; using 80x24 for what is missing");
    }
    return size_is_allowed(*size) ||
           fail(err, "%s: a screen of %dx%d is over the limit of %d columns or rows",
                reader->source->name, size->cols, size->rows, MAX_SCREEN_SIDE);
}

/* Gives cJSON the document without its frames, which it would cut at \u0000. */
static cJSON *parse_v1_header(const char *document, const char *frames)
{
    const char *rest = array_end(frames);
    if (frames - document > MAX_HEADER || (rest && strlen(rest) > MAX_HEADER))
        return NULL;
    char *text = format_string("%.*s[]%s", (int)(frames - document), document, rest ? rest : "}");
    cJSON *object = json_parse(text, strlen(text));
    free(text);
    return object;
}

static bool read_v1_header(struct cast_reader *reader, struct error *err)
{
    struct input *input = &reader->input;
    size_t length = input_fill(input, MAX_EVENT_BYTES + 1);
    const char *frames = find_v1_frames(input_next(input));
    if (frames && length > MAX_EVENT_BYTES)
        return fail(err, "%s is over the limit of 64 MB for asciicast v1", reader->source->name);
    cJSON *object = frames ? parse_v1_header(input_next(input), frames) : NULL;
    bool ok = object ? take_header(reader, object, err)
                     : not_a_recording(reader, " (the first line is not a whole header)", err);
    cJSON_Delete(object);
    if (ok) {
        reader->header.version = 1;
        reader->line = 0;
        input->at += frames + 1 - input_next(input);
    }
    return ok;
}

static bool read_header(struct cast_reader *reader, struct error *err)
{
    struct input *input = &reader->input;
    for (reader->line = 1; input_fill(input, 1) > 0; input->at++) {
        if (!*input_next(input) || !strchr(" \t\r\n", *input_next(input)))
            break;
        reader->line += *input_next(input) == '\n';
    }
    if (input_fill(input, 1) == 0)
        return not_a_recording(reader, " (it is empty)", err);
    if (*input_next(input) != '{')
        return not_a_recording(reader, " (plain terminal output needs --raw)", err);

    size_t length = input_measure_line(input, MAX_HEADER);
    cJSON *object = length <= MAX_HEADER ? json_parse(input_next(input), length) : NULL;
    bool ok;
    if (!object || json_get(object, "stdout")) {
        ok = read_v1_header(reader, err);
    } else if (json_integer(object, "version", 0) == 1) {
        ok = not_a_recording(reader, " (this v1 header has no \"stdout\")", err);
    } else {
        ok = take_header(reader, object, err);
        input->at += length;
    }
    cJSON_Delete(object);
    return ok;
}

struct cast_reader *cast_reader_open(int fd, struct cast_source *source, struct error *err)
{
    struct cast_reader *reader = mem_alloc(1, sizeof *reader);
    reader->source = source;
    input_open(&reader->input, fd);
    input_fill(&reader->input, strlen(UTF8_BOM));
    if (text_starts_with(input_next(&reader->input), UTF8_BOM))
        reader->input.at += strlen(UTF8_BOM);
    if (source->raw)
        reader->header.size = source->raw_size;
    if (source->raw || read_header(reader, err))
        return reader;
    cast_reader_close(reader);
    return NULL;
}

const struct cast_header *cast_reader_header(const struct cast_reader *reader)
{
    return &reader->header;
}

/* Ends each chunk with a line where it can, as searches look at the screen after each. */
static enum cast_step next_raw(struct cast_reader *reader)
{
    size_t available = input_fill(&reader->input, RAW_CHUNK + 1);
    const char *chunk = input_next(&reader->input);
    size_t length = LESSER(available, RAW_CHUNK);
    while (available > RAW_CHUNK && length > 0 && chunk[length - 1] != '\n')
        length--;
    length = length ? length : LESSER(available, RAW_CHUNK);
    buf_add(&reader->data, chunk, length);
    reader->input.at += length;
    return length ? CAST_GOT_EVENT : CAST_AT_END;
}

static enum cast_step next_v1(struct cast_reader *reader)
{
    const char *start = input_next(&reader->input);
    if (expect(start, ']'))
        return CAST_AT_END;
    double delay = 0;
    const char *at = reader->line++ == 0 ? start : expect(start, ',');
    at = expect(read_number(expect(at, '['), &delay), ',');
    const char *end = at ? string_end(at) : NULL;
    at = end && *end ? expect(json_string_read(at, end + 1, &reader->data), ']') : NULL;
    if (!at) {
        warn_at_line(reader, "damaged or cut short; the frames before it are used");
        return CAST_AT_END;
    }
    reader->input.at += at - start;
    reader->v1_clock += GREATER(delay, 0);
    reader->time = micros_from_seconds(reader->v1_clock);
    return CAST_GOT_EVENT;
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

static bool parse_event(struct cast_reader *reader, const char *at, const char *end,
                        enum cast_code *code)
{
    struct buf *data = &reader->data;
    double seconds = 0;
    at = expect(read_number(expect(at, '['), &seconds), ',');
    data->length = 0;
    at = at ? expect(json_string_read(at, end, data), ',') : NULL;
    if (!at)
        return false;
    bool known = data->length == 1 && data->data[0] && strchr("oirmx", data->data[0]);
    *code = known ? (enum cast_code)data->data[0] : CAST_UNKNOWN;
    data->length = 0;
    bool any_value = *code == CAST_UNKNOWN || *code == CAST_EXIT;
    at =
        any_value && *at != '"' ? read_other_value(at, end, data) : json_string_read(at, end, data);
    if (expect(at, ']') != end)
        return false;
    micros time = micros_from_seconds(seconds) + (reader->header.version == 3 ? reader->time : 0);
    reader->time = GREATER(reader->time, LESSER(time, LONGEST_TIME));
    return true;
}

static enum cast_step check_resize(struct cast_reader *reader, struct cast_event *event,
                                   struct error *err)
{
    struct size *size = &event->size;
    if (!parse_size(buf_string(&reader->data), size) || size->cols == 0 || size->rows == 0) {
        warn_at_line(reader, "skipped a resize that gives no usable COLSxROWS");
        event->code = CAST_UNKNOWN;
    } else if (!size_is_allowed(*size)) {
        error_set(err, STATUS_ERROR,
                  "%s, line %ld: a resize to %s is over the limit of %d columns or rows",
                  reader->source->name, reader->line, reader->data.data, MAX_SCREEN_SIDE);
        return CAST_FAILED;
    }
    return CAST_GOT_EVENT;
}

static enum cast_step next_line(struct cast_reader *reader, struct cast_event *event,
                                struct error *err)
{
    struct input *input = &reader->input;
    for (;;) {
        reader->line++;
        if (input_skip_nuls(input))
            warn_at_line(reader, "skipped a run of NUL bytes, as a crash leaves");
        size_t length = input_measure_line(input, MAX_LINE);
        if (length == 0)
            return CAST_AT_END;
        char *line = input_next(input);
        if (length > MAX_LINE && line[length - 1] != '\0') {
            error_set(err, STATUS_ERROR, "%s, line %ld: the event is over the limit of 64 MB",
                      reader->source->name, reader->line);
            return CAST_FAILED;
        }
        input->at += length;
        bool whole = line[length - 1] == '\n';
        char *end = line + length - whole;
        *end = '\0';
        const char *first = skip_space(line);
        if (first == end || *first == '#')
            continue;
        if (parse_event(reader, first, end, &event->code))
            return event->code == CAST_RESIZE ? check_resize(reader, event, err) : CAST_GOT_EVENT;
        warn_at_line(reader, whole ? "skipped a damaged line"
                                   : "the last line is cut short; the events before it are used");
    }
}

enum cast_step cast_reader_next(struct cast_reader *reader, struct cast_event *event,
                                struct error *err)
{
    *event = (struct cast_event){.code = CAST_OUTPUT};
    reader->data.length = 0;
    enum cast_step step = reader->source->raw           ? next_raw(reader)
                          : reader->header.version == 1 ? next_v1(reader)
                                                        : next_line(reader, event, err);
    if (step == CAST_AT_END && reader->input.fault) {
        not_a_recording(reader, "", err);
        return CAST_FAILED;
    }
    if (step == CAST_AT_END && reader->input.cut_short) {
        reader->line++;
        warn_at_line(reader, "the gzip data is cut short; what is whole is used");
    }
    event->time = reader->time;
    event->data = buf_string(&reader->data);
    event->length = reader->data.length;
    int64_t code;
    if (event->code == CAST_EXIT)
        event->exit_code = parse_integer(event->data, 0, INT32_MAX, &code) ? (int)code : -1;
    return step;
}

void cast_reader_close(struct cast_reader *reader)
{
    if (!reader)
        return;
    input_close(&reader->input);
    cast_header_free(&reader->header);
    buf_free(&reader->data);
    free(reader);
}
