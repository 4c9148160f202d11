/*
 * Without its timing file, all of a typescript's output is at the start, and its exit at the end.
 */
#include "formats/source/typescript.h"

#include <stdlib.h>
#include <time.h>

#include "formats/base/text.h"
#include "formats/source/records.h"

#define STARTED "Script started on "
#define DONE "Script done on "
#define EXIT_CODE "[COMMAND_EXIT_CODE=\""
#define BSD_STATUS "Command exit status: "
#define BSD_COMMAND "Command: "

enum { LONGEST_ENDING = 512 };

/* util-linux translates its lines, but not what they have in brackets. */
static bool is_first_line(const char *line)
{
    return text_starts_with(line, STARTED) || strstr(line, " [<not executed on terminal>]") ||
           ((strstr(line, " [COMMAND=\"") || strstr(line, " [TERM=\"")) &&
            text_ends_with(line, "]"));
}

/* BSD's dates do not say their zone, so they are good only for the time between them. */
static bool find_date(const char *line, micros *date, bool *has_zone)
{
    const char *digits = line + strcspn(line, "0123456789\n");
    const char *words = strstr(line, " on ");
    struct tm parts = {0};
    *has_zone = scan_date(digits, date) != NULL;
    if (!*has_zone && words && strptime(words, " on %a %b %d %T %Y", &parts)) {
        *date = timegm(&parts) * SECOND;
        return true;
    }
    return *has_zone;
}

/* Quotes in a value are not escaped, so it lasts until the next name. */
static char *find_value(const char *line, const char *name)
{
    static const char *const ends[] = {"\" TERM=\"", "\" TTY=\"", "\" <not executed", "\"]"};
    const char *value = text_after(strstr(line, name), name);
    for (size_t i = 0; value && i < COUNT_OF(ends); i++)
        if (strstr(value, ends[i]))
            return mem_string_part(value, strstr(value, ends[i]) - value);
    return NULL;
}

static void find_side(const char *line, const char *name, int *side)
{
    int64_t count;
    if (scan_count(text_after(strstr(line, name), name), &count) && count > 0)
        *side = (int)MIN(count, INT32_MAX);
}

static void read_first_line(struct reader *reader, const char *line, struct cast_header *header)
{
    micros date;
    bool has_zone;
    if (find_date(line, &date, &has_zone))
        note_date(reader, date);
    if (has_zone)
        header->date = date;
    if (!header->command)
        header->command = find_value(line, "[COMMAND=\"");
    if (!header->term)
        header->term = find_value(line, "TERM=\"");
    find_side(line, " COLUMNS=\"", &header->size.cols);
    find_side(line, " LINES=\"", &header->size.rows);
}

/* Replaces `line` with the next one, without its end, and returns its length with it. */
static size_t peek_line(struct input *data, struct buf *line)
{
    size_t length = input_measure_line(data, MAX_RECORD_LINE);
    line->length = 0;
    buf_add(line, input_next(data),
            length > MAX_RECORD_LINE ? 0 : strcspn(input_next(data), "\r\n"));
    buf_string(line);
    return length;
}

bool typescript_take_header(struct reader *reader, struct input *data, struct cast_header *header)
{
    struct buf line = {0};
    size_t length = peek_line(data, &line);
    bool is_header = is_first_line(line.data);
    if (is_header) {
        read_first_line(reader, line.data, header);
        data->at += length;
    }
    /* Output has a CR before each LF, and BSD's second line has none. */
    if (is_header && !header->date && !header->command) {
        length = peek_line(data, &line);
        if (text_starts_with(line.data, BSD_COMMAND) && length == line.length + 1) {
            header->command = mem_string(line.data + strlen(BSD_COMMAND));
            data->at += length;
        }
    }
    buf_free(&line);
    return is_header;
}

/* The start of the last line of the first `length` bytes, which may end with a newline. */
static size_t last_line(const char *bytes, size_t length)
{
    for (length -= length > 0; length > 0 && bytes[length - 1] != '\n';)
        length--;
    return length;
}

/* Where script's last lines begin, with the newline that it puts before them. */
static size_t find_ending(const char *bytes, size_t length)
{
    size_t start = last_line(bytes, length);
    if (!text_starts_with(bytes + start, DONE) && !strstr(bytes + start, EXIT_CODE))
        return length;
    if (text_starts_with(bytes + last_line(bytes, start), BSD_STATUS))
        start = last_line(bytes, start);
    return start > 0 ? start - 1 : 0;
}

bool typescript_is_at_end(struct input *data)
{
    size_t available = input_fill(data, LONGEST_ENDING + 1);
    return available <= LONGEST_ENDING && find_ending(input_next(data), available) == 0;
}

static void read_ending(struct reader *reader, const char *ending)
{
    const char *done = strstr(ending, DONE);
    int64_t status;
    micros date;
    bool has_zone;
    if (scan_count(text_after(strstr(ending, EXIT_CODE), EXIT_CODE), &status) ||
        scan_count(text_after(strstr(ending, BSD_STATUS), BSD_STATUS), &status))
        note_status(reader, status);
    bool is_timed = reader->data[0].bytes.data != NULL;
    if (!is_timed && reader->position.has_origin && done && find_date(done, &date, &has_zone))
        note_date(reader, date);
}

void typescript_give_some(struct reader *reader, struct input *data)
{
    size_t available = input_fill(data, OUTPUT_CHUNK + LONGEST_ENDING + 1);
    const char *bytes = input_next(data);
    bool is_last = available <= OUTPUT_CHUNK + LONGEST_ENDING;
    size_t length = is_last ? find_ending(bytes, available) : output_chunk(bytes, available);
    give_output(reader, bytes, length);
    data->at += is_last ? available : length;
    if (!is_last)
        return;
    read_ending(reader, bytes + length);
    give_end(reader);
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    return typescript_take_header(reader, &reader->input, header) || reader->is_forced
               ? HEADER_READ
               : HEADER_OF_ANOTHER_FORMAT;
}

static void read_record(struct reader *reader)
{
    typescript_give_some(reader, &reader->input);
}

/* A header that was only shown in a session, as by cat, has a CR that the real ones lack. */
static bool find_job(const char *line, const char *first, struct slice *name)
{
    *name = (struct slice){0};
    if (!text_starts_with(line, STARTED) && !strstr(line, " ["))
        return false;
    char *text = mem_string_until(line, "\r\n");
    bool begins = is_first_line(text) && line[strlen(text)] == first[strcspn(first, "\r\n")];
    free(text);
    return begins;
}

const struct source_format typescript_format = {
    "script", "line", 0, read_header, .read_record = read_record, .find_job = find_job};
