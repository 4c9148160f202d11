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

/* The agent says nothing of a job that passes. */
static void read_outcome(struct reader *reader, const char *text)
{
    const char *error = text_after(strstr(text, "Error: "), "Error: ");
    if (text_after(error, "The command exited with status ") ||
        (error && strstr(error, " hook exited with status ")))
        ci_fail(reader, OUTCOME_FAILED, ci_find_status(error, " exited with status "));
    else if (text_after(error, "The command was interrupted by a signal"))
        ci_fail(reader, OUTCOME_KILLED, -1);
    else if (text_starts_with(ci_skip_styles(text), "# Received cancellation signal"))
        ci_fail(reader, OUTCOME_CANCELLED, -1);
}

static void read_line(struct reader *reader, struct text_range line)
{
    micros date = date_of(line.start);
    if (skip_note(line.start))
        line.start = skip_note(line.start);
    if (is_heading(line.start))
        ci_end_step(reader, date);
    note_if_known(reader, date);
    if (is_heading(line.start) && !strstr(line.start, NOTE))
        ci_begin_step(reader, (struct text_range){line.start + strlen("--- "), line.end});
    else if (!text_starts_with(line.start, "^^^ +++"))
        print_line(reader, line);
    read_outcome(reader, line.start);
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, false, read_line);
}

const struct source_format buildkite_format = {"buildkite", "line", FORMAT_IS_LOG, read_header,
                                               .read_record = read_record};
