#include "formats/source/ci_log.h"

enum { HEAD_BYTES = 1 << 16, LONGEST_NAME = 1000 };

/* A shorter gap between one step's last line and the next step is counted in neither. */
#define CHANGEOVER SECOND

const char *ci_head(struct reader *reader)
{
    input_fill(&reader->input, HEAD_BYTES);
    return input_next(&reader->input);
}

const char *ci_find_line(const char *head, const char *start)
{
    const char *line = head;
    while (line && !text_starts_with(line, start))
        line = text_after(strchr(line, '\n'), "\n");
    return line;
}

enum header_result ci_accept(struct reader *reader, struct cast_header *header, micros date)
{
    header->date = date;
    reader->position.line = 0;
    return HEADER_READ;
}

void ci_print(struct reader *reader, struct text_range text)
{
    give_output(reader, text.start, text.end - text.start);
    reader->position.line_is_open |= text.end > text.start;
}

void ci_print_line(struct reader *reader, struct text_range text)
{
    ci_print(reader, text);
    reader->position.line_is_open = true;
    ci_end_line(reader);
}

void ci_end_line(struct reader *reader)
{
    give_output(reader, "\n", reader->position.line_is_open);
    reader->position.line_is_open = false;
}

/* Appends a name without its colours and other controls. */
static void write_name(struct text_range name, struct buf *out)
{
    size_t start = out->length;
    for (const char *at = name.start; at < name.end && out->length - start < LONGEST_NAME; at++) {
        if (text_starts_with(at, "\033["))
            at += 2 + strspn(at + 2, "0123456789;:");
        else if ((unsigned char)*at >= ' ')
            buf_add_char(out, *at);
    }
    while (out->length > start && out->data[out->length - 1] == ' ')
        out->length--;
}

static void give_mark(struct reader *reader, const char *verb, struct text_range argument)
{
    struct buf mark = {0};
    buf_printf(&mark, "\033]" SECTION_OSC ";%s;", verb);
    write_name(argument, &mark);
    buf_add_char(&mark, '\a');
    give_output(reader, mark.data, mark.length);
    buf_free(&mark);
}

void ci_begin_section(struct reader *reader, struct text_range name)
{
    struct buf label = {0};
    write_name(name, &label);
    give_mark(reader, "begin", name);
    give_marker(reader, label.data, label.length);
    buf_free(&label);
}

void ci_end_section(struct reader *reader, struct text_range name)
{
    give_mark(reader, "end", name);
}

void ci_end_step(struct reader *reader, micros next_date)
{
    struct file_position *position = &reader->position;
    if (!position->open_blocks)
        return;
    if (next_date - position->origin - position->time > CHANGEOVER)
        note_date(reader, next_date);
    ci_end_section(reader, text_range_of(""));
    position->open_blocks = 0;
}

void ci_begin_step(struct reader *reader, struct text_range heading)
{
    ci_print(reader, text_range_of("\033[1m"));
    ci_print(reader, heading);
    ci_begin_section(reader, heading);
    ci_print_line(reader, text_range_of("\033[m"));
    reader->position.open_blocks = 1;
}

void ci_spare_section(struct reader *reader)
{
    give_mark(reader, "spare", text_range_of(""));
}

void ci_fail(struct reader *reader, int64_t status)
{
    struct label number = format_count(status);
    give_mark(reader, "fail", text_range_of(number.text));
    if (!reader->position.status)
        note_status(reader, status);
}

void ci_read_record(struct reader *reader,
                    void (*read_line)(struct reader *reader, struct text_range line))
{
    struct input *input = &reader->input;
    size_t length = input_measure_line(input, MAX_EVENT_BYTES);
    char *line = input_next(input);
    reader->position.line++;
    if (length == 0) {
        ci_end_line(reader);
        give_mark(reader, "close", text_range_of(""));
        give_end(reader);
    } else if (length > MAX_EVENT_BYTES) {
        give_up(reader, "the line is over the limit of 64 MB; what came before it is used");
    } else {
        char *end = line + length - (line[length - 1] == '\n');
        *end = '\0';
        input->at += length;
        read_line(reader, (struct text_range){line, end});
    }
}
