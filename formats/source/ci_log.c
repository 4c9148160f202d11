#include "formats/source/ci_log.h"

#include <stdlib.h>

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
    reader->position.line--;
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

void ci_mark(struct reader *reader, struct text_range name)
{
    struct buf label = {0};
    write_name(name, &label);
    give_marker(reader, label.data, label.length);
    buf_free(&label);
}

void ci_begin_section(struct reader *reader, struct text_range name)
{
    give_mark(reader, "begin", name);
    ci_mark(reader, name);
}

void ci_begin_branch(struct reader *reader, struct text_range name)
{
    give_mark(reader, "branch", name);
    ci_mark(reader, name);
}

void ci_end_section(struct reader *reader, struct text_range name)
{
    give_mark(reader, "end", name);
}

void ci_end_step(struct reader *reader, micros next_date)
{
    struct file_position *position = &reader->position;
    if (!position->job.in_step)
        return;
    if (next_date - position->origin - position->time > CHANGEOVER)
        note_date(reader, next_date);
    ci_end_section(reader, NO_NAME);
    position->job.in_step = false;
}

void ci_begin_step(struct reader *reader, struct text_range heading)
{
    ci_print(reader, text_range_of("\033[1m"));
    ci_print(reader, heading);
    ci_begin_section(reader, heading);
    ci_print_line(reader, text_range_of("\033[m"));
    reader->position.job.in_step = true;
}

void ci_spare_section(struct reader *reader)
{
    give_mark(reader, "spare", NO_NAME);
}

void ci_give_result(struct reader *reader, enum outcome outcome, int64_t status,
                    struct text_range name)
{
    char *verb = format_string("result;%s;%s", status < 0 ? "" : format_count(status).text,
                               text_nth_choice(OUTCOMES, outcome).text);
    give_mark(reader, verb, name);
    free(verb);
}

void ci_note_outcome(struct reader *reader, enum outcome outcome, int64_t status)
{
    struct file_position *position = &reader->position;
    bool has_failed = outcome_is_failure(outcome);
    position->job.outcome = has_failed ? MAX(position->job.outcome, outcome) : outcome;
    if (!has_failed || !position->status) {
        position->has_status = false;
        position->status = 0;
        note_status(reader, status);
    }
}

void ci_fail(struct reader *reader, enum outcome outcome, int64_t status)
{
    ci_give_result(reader, outcome, status, NO_NAME);
    ci_note_outcome(reader, outcome, status);
}

int64_t ci_find_status(const char *text, const char *words)
{
    int64_t status;
    return scan_count(text_after(strstr(text, words), words), &status) && status <= INT32_MAX
               ? status
               : -1;
}

const char *ci_skip_styles(const char *text)
{
    while (text_starts_with(text, "\033[") && text[2 + strspn(text + 2, "0123456789;")])
        text += 3 + strspn(text + 2, "0123456789;");
    return text;
}

struct text_range ci_following(const struct reader *reader)
{
    const struct input *input = &reader->input;
    const char *start = input_next(input);
    return (struct text_range){start, start + MIN(input->bytes.length - input->at, CI_LOOKAHEAD)};
}

void ci_read_record(struct reader *reader, bool keeps_returns,
                    void (*read_line)(struct reader *reader, struct text_range line))
{
    struct input *input = &reader->input;
    size_t length = input_measure_line(input, MAX_EVENT_BYTES);
    input_fill(input, MIN(length, MAX_EVENT_BYTES) + CI_LOOKAHEAD);
    char *line = input_next(input);
    reader->position.line += length > 0;
    if (length == 0) {
        struct label outcome = text_nth_choice(OUTCOMES, reader->position.job.outcome);
        ci_end_line(reader);
        give_mark(reader, "close", text_range_of(outcome.text));
        give_end(reader);
    } else if (length > MAX_EVENT_BYTES) {
        give_up(reader, "the line is over the limit of 64 MB; what came before it is used");
    } else {
        char *end = line + length - (line[length - 1] == '\n');
        while (!keeps_returns && end > line && end[-1] == '\r')
            end--;
        *end = '\0';
        input->at += length;
        read_line(reader, (struct text_range){line, line + restore_escapes(line, end - line)});
    }
}
