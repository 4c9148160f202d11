/*
 * GitHub Actions: a date before each line, and "##[WORD]" for what the runner says. A step prints
 * after its "##[endgroup]", so a group lasts until the next. `gh run view --log` puts the names
 * of the job and the step first.
 */
#include "formats/source/ci_log.h"

/* Returns the text after the stamp, or NULL. */
static const char *scan_stamp(const char *line, micros *date)
{
    const char *end = scan_date(text_skip_bom(line), date);
    for (int names = 0; !end && line && names < 2; names++)
        line = text_after(line + strcspn(line, "\t\n"), "\t");
    if (!end && line)
        end = scan_date(text_skip_bom(line), date);
    if (!end || end[-1] != 'Z' || (*end && !is_among(*end, " \r\n")))
        return NULL;
    return end + (*end == ' ');
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    micros date = 0;
    return scan_stamp(ci_head(reader), &date) || reader->is_forced ? ci_accept(reader, header, date)
                                                                   : HEADER_OF_ANOTHER_FORMAT;
}

static void print_message(struct reader *reader, struct text_range text)
{
    static const char *const words[][2] = {{"##[error]", "\033[1;31mError:\033[m "},
                                           {"##[warning]", "\033[1;33mWarning:\033[m "},
                                           {"##[notice]", "\033[1mNotice:\033[m "}};
    for (size_t i = 0; *text.start == '#' && i < COUNT_OF(words); i++) {
        if (text_starts_with(text.start, words[i][0])) {
            ci_print(reader, text_range_of(words[i][1]));
            text.start += strlen(words[i][0]);
        }
    }
    ci_print_line(reader, text);
}

static void read_line(struct reader *reader, struct text_range line)
{
    micros date = 0;
    int64_t status;
    const char *text = scan_stamp(line.start, &date);
    if (text)
        line.start = text;
    const char *group = text_after(line.start, "##[group]");
    if (group || text_starts_with(line.start, "Post job cleanup."))
        ci_end_step(reader, text ? date : 0);
    if (text)
        note_date(reader, date);
    if (group)
        ci_begin_step(reader, (struct text_range){group, line.end});
    else if (!text_starts_with(line.start, "##[endgroup]"))
        print_message(reader, line);
    if (scan_count(text_after(line.start, "##[error]Process completed with exit code "), &status)) {
        ci_fail(reader, status);
        ci_end_step(reader, 0);
    }
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, read_line);
}

const struct source_format github_format = {"github", "line", FORMAT_IS_LOG, read_header,
                                            .read_record = read_record};
