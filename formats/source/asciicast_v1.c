/* asciicast v1: one JSON document, which is held in memory whole. */
#include <stdlib.h>

#include "formats/base/text.h"
#include "formats/json/json_string.h"
#include "formats/source/asciicast.h"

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
        at = json_string_end(at);
        const char *value = is_key ? expect(at + 1, ':') : NULL;
        if (value && *value == '[')
            return value;
    }
    return NULL;
}

/* The position after the array that opens at `at`, or NULL if the text ends first. */
static const char *array_end(const char *at)
{
    for (int depth = 0; *at; at += *at != '\0') {
        depth += (*at == '[') - (*at == ']');
        if (depth == 0)
            return at + 1;
        if (*at == '"')
            at = json_string_end(at);
    }
    return NULL;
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

static const char *explain_first_line(const char *text)
{
    if (!text[1])
        return "it is cut short, or UTF-16 without a byte order mark";
    const char *end = text + strcspn(text, "\r\n");
    return end[0] == '\r' && end[1] == '[' ? "its lines end in a bare CR"
                                           : "the first line is not a whole header";
}

/* Else it is a log in JSON, or some other text. */
static bool may_be_cast(struct reader *reader)
{
    input_fill(&reader->input, MAX_HEADER);
    const char *head = input_next(&reader->input);
    char *first_line = mem_string_until(head, "\n");
    bool has_header = strstr(first_line, "\"version\"") && strstr(first_line, "\"width\"");
    free(first_line);
    return reader->is_forced || is_named_as_cast(reader->name) || has_header ||
           text_starts_with(head, "{\"version\":2,") ||
           text_starts_with(head, "{\"version\": 2,") || find_v1_frames(head);
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    struct input *input = &reader->input;
    if (*input_next(input) != '{' || !may_be_cast(reader))
        return HEADER_OF_ANOTHER_FORMAT;
    size_t length = input_fill(input, MAX_EVENT_BYTES + 1);
    const char *frames = find_v1_frames(input_next(input));
    if (frames && length > MAX_EVENT_BYTES) {
        error_set(err, STATUS_ERROR, "%s is over the limit of 64 MB for asciicast v1",
                  reader->name);
        return HEADER_FAILED;
    }
    cJSON *object = frames ? parse_v1_header(input_next(input), frames) : NULL;
    enum header_result result =
        object ? asciicast_take_header(reader, object, header, err)
               : not_a_recording(reader, explain_first_line(input_next(input)), err);
    cJSON_Delete(object);
    if (result == HEADER_READ) {
        header->version = 1;
        reader->position.line = 0;
        input->at += frames + 1 - input_next(input);
    }
    return result;
}

static enum cast_step next(struct reader *reader, struct cast_event *event, struct buf *data,
                           struct error *err)
{
    (void)err;
    struct file_position *position = &reader->position;
    input_fill(&reader->input, MAX_EVENT_BYTES + 1);
    const char *start = input_next(&reader->input);
    if (expect(start, ']'))
        return CAST_AT_END;
    double delay = 0;
    size_t data_start = data->length;
    const char *at = position->line++ == 0 ? start : expect(start, ',');
    at = expect(read_number(expect(at, '['), &delay), ',');
    const char *end = at ? json_string_end(at) : NULL;
    at = end && *end ? expect(json_string_read(at, end + 1, data), ']') : NULL;
    event->line = position->line;
    if (!at) {
        reader->position.has_ended = true;
        return reader_fault(event, data, data_start,
                            "damaged or cut short; the frames before it are used");
    }
    event->code = CAST_OUTPUT;
    reader->input.at += at - start;
    position->seconds += MAX(delay, 0);
    position->time = micros_from_seconds(position->seconds);
    return CAST_GOT_EVENT;
}

const struct source_format asciicast_v1_format = {
    "asciicast", "frame", FORMAT_IS_CAST | FORMAT_IS_READ_WHOLE, read_header, .next = next};
