/* Buildkite: "ESC _bk;t=MILLISECONDS BEL" before each line; a heading begins a group. */
#include "formats/source/ci_log.h"

#define NOTE "\033_bk;"

static micros date_of(const char *note)
{
    int64_t millis;
    bool is_date = scan_count(text_after(note, NOTE "t="), &millis) && millis / 1000 <= UINT32_MAX;
    return is_date ? millis * MILLISECOND : 0;
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    const char *first = ci_find_line(ci_head(reader), NOTE);
    return first || reader->is_forced ? ci_accept(reader, header, date_of(first))
                                      : HEADER_OF_ANOTHER_FORMAT;
}

static const char *skip_note(const char *note)
{
    return text_after(note, NOTE) ? text_after(strchr(note, '\a'), "\a") : NULL;
}

static void note_if_known(struct reader *reader, micros date)
{
    if (date)
        note_date(reader, date);
}

/* A line that is redrawn has a timestamp for each drawing. */
static void print_line(struct reader *reader, struct text_range line)
{
    for (const char *note; (note = strstr(line.start, NOTE)) && skip_note(note);) {
        ci_print(reader, (struct text_range){line.start, note});
        note_if_known(reader, date_of(note));
        line.start = skip_note(note);
    }
    ci_print_line(reader, line);
}

static bool is_heading(const char *text)
{
    return text_starts_with(text, "--- ") || text_starts_with(text, "+++ ") ||
           text_starts_with(text, "~~~ ");
}

static void read_line(struct reader *reader, struct text_range line)
{
    static const char failure[] = "Error: The command exited with status ";
    micros date = date_of(line.start);
    int64_t status;
    if (skip_note(line.start))
        line.start = skip_note(line.start);
    if (is_heading(line.start))
        ci_end_step(reader, date);
    note_if_known(reader, date);
    if (is_heading(line.start) && !strstr(line.start, NOTE))
        ci_begin_step(reader, (struct text_range){line.start + strlen("--- "), line.end});
    else if (!text_starts_with(line.start, "^^^ +++"))
        print_line(reader, line);
    if (scan_count(text_after(strstr(line.start, failure), failure), &status))
        ci_fail(reader, status);
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, read_line);
}

const struct source_format buildkite_format = {"buildkite", "line", FORMAT_IS_LOG, read_header,
                                               .read_record = read_record};
