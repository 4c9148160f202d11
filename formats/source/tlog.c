/*
 * tlog: a JSON message a line. Its `timing` steps through the message: "+MS" waits, "=COLSxROWS"
 * resizes, ">N" outputs N characters of `out_txt`, and "]A/B" skips A of them and outputs B bytes
 * of `out_bin` instead. "<" and "[" are the same for input.
 */
#include "formats/base/text.h"
#include "formats/json/json_string.h"
#include "formats/source/asciicast.h"
#include "formats/source/records.h"

struct message {
    struct buf text, output;
    size_t at;
    const cJSON *byte; /* the next of `out_bin` */
    double millis;
};

static bool is_message(const cJSON *object)
{
    return json_text(object, "timing") && cJSON_IsNumber(json_get(object, "pos"));
}

static uint64_t recording_of(const cJSON *message)
{
    const char *id = json_text(message, "rec");
    return id ? mem_hash(id, strlen(id)) : 0;
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    struct input *input = &reader->input;
    size_t length = *input_next(input) == '{' ? input_measure_line(input, MAX_RECORD_LINE) : 0;
    cJSON *first = length <= MAX_RECORD_LINE ? json_parse(input_next(input), length) : NULL;
    bool is_ours = is_message(first);
    int64_t cols;
    int64_t rows;
    if (is_ours) {
        double date = json_number(first, "time", 0);
        if (scan_pair(text_after(json_text(first, "timing"), "="), "x", &cols, &rows))
            header->size = (struct size){(int)MIN(cols, INT32_MAX), (int)MIN(rows, INT32_MAX)};
        header->date = date > 0 && date <= UINT32_MAX ? (micros)(date * SECOND) : 0;
        header->term = mem_string(json_text(first, "term"));
        reader->position.recording_id = recording_of(first);
        reader->position.line--;
    }
    cJSON_Delete(first);
    return is_ours ? HEADER_READ : HEADER_OF_ANOTHER_FORMAT;
}

static bool take_characters(struct message *message, int64_t count, bool shows)
{
    size_t start = message->at;
    for (uint32_t code; count > 0 && message->at < message->text.length; count--)
        message->at += text_decode(message->text.data + message->at,
                                   message->text.length - message->at, &code);
    if (shows)
        buf_add(&message->output, message->text.data + start, message->at - start);
    return count == 0;
}

static bool take_bytes(struct message *message, int64_t count)
{
    for (; count > 0 && message->byte; count--, message->byte = message->byte->next)
        buf_add_char(&message->output, (char)message->byte->valueint);
    return count == 0;
}

static void give_gathered(struct reader *reader, struct message *message)
{
    note_date(reader, micros_from_seconds(message->millis / 1000));
    give_output(reader, message->output.data, message->output.length);
    message->output.length = 0;
}

/* Returns what follows the step, or NULL if it is damaged. */
static const char *take_step(struct reader *reader, struct message *message, const char *step)
{
    int64_t count = 0;
    int64_t other = 0;
    bool has_two = is_among(*step, "=[]");
    const char *end = has_two ? scan_pair(step + 1, *step == '=' ? "x" : "/", &count, &other)
                              : scan_count(step + 1, &count);
    if (!end)
        return NULL;
    switch (*step) {
    case '+':
        give_gathered(reader, message);
        message->millis += (double)count;
        return end;
    case '=':
        give_gathered(reader, message);
        give_resize(reader, count, other);
        return end;
    case '>':
        return take_characters(message, count, true) ? end : NULL;
    case ']':
        return take_characters(message, count, false) && take_bytes(message, other) ? end : NULL;
    default:
        return is_among(*step, "<[") ? end : NULL;
    }
}

static void give_message(struct reader *reader, const cJSON *object, const char *line,
                         size_t length)
{
    static const char key[] = "\"out_txt\"";
    const cJSON *bytes = json_get(object, "out_bin");
    struct message message = {.byte = bytes ? bytes->child : NULL,
                              .millis = json_number(object, "pos", 0)};
    /* cJSON has cut the text at its first \u0000. */
    const char *value = expect(text_after(strstr(line, key), key), ':');
    if (value)
        json_string_read(value, line + length, &message.text);
    buf_string(&message.text);
    const char *step = json_text(object, "timing");
    /* The first size is the header's. */
    if (!reader->position.has_origin && *step == '=')
        step += 1 + strspn(step + 1, "0123456789x");
    while (step && *step)
        step = take_step(reader, &message, step);
    give_gathered(reader, &message);
    if (!step)
        give_fault(reader, "skipped the rest of a message whose timing is damaged");
    buf_free(&message.text);
    buf_free(&message.output);
}

static void read_record(struct reader *reader)
{
    struct input *input = &reader->input;
    size_t length = input_measure_line(input, MAX_RECORD_LINE);
    const char *line = input_next(input);
    reader->position.line++;
    if (length == 0) {
        give_end(reader);
        return;
    }
    cJSON *object = length <= MAX_RECORD_LINE ? json_parse(line, length) : NULL;
    if (is_message(object) && recording_of(object) == reader->position.recording_id)
        give_message(reader, object, line, length);
    else if (!is_message(object) && strspn(line, " \t\r\n") < length)
        give_fault(reader, "skipped a line that is damaged, cut short or over 1 MB");
    cJSON_Delete(object);
    input->at += length;
}

static bool find_job(const char *line, const char *first, struct slice *name)
{
    (void)first;
    static const char key[] = "\"rec\"";
    const char *id = text_after(expect(text_after(strstr(line, key), key), ':'), "\"");
    *name = (struct slice){id, id ? strcspn(id, "\"") : 0};
    return *line == '{' && name->length > 0 && strstr(line, "\"timing\"");
}

const struct source_format tlog_format = {
    "tlog", "line", 0, read_header, .read_record = read_record, .find_job = find_job};
