/*
 * Jenkins: "[DATE] " before lines of output, "[Pipeline] { (NAME)" and "[Pipeline] }" around a
 * stage, and on disk concealed notes for its own pages.
 */
#include "formats/source/ci_log.h"

#define NOTE "\033[8mha:"
#define NOTE_END "\033[0m"

static const char *scan_stamp(const char *line, micros *date)
{
    const char *end = text_after(scan_date(text_after(line, "["), date), "]");
    return end ? end + (*end == ' ') : NULL;
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    const char *head = ci_head(reader);
    micros date = 0;
    bool is_ours = scan_stamp(head, &date) || ci_find_line(head, "[Pipeline] ") ||
                   strstr(head, NOTE "//") || text_starts_with(head, "Started by ");
    if (!is_ours && !reader->is_forced)
        return HEADER_OF_ANOTHER_FORMAT;
    for (const char *line = head; line && !scan_stamp(line, &date);)
        line = text_after(strchr(line, '\n'), "\n");
    return ci_accept(reader, header, date);
}

static const char *skip_note(const char *note)
{
    return text_after(note, NOTE) ? text_after(strstr(note, NOTE_END), NOTE_END) : NULL;
}

static void print_without_notes(struct reader *reader, struct text_range line)
{
    for (const char *note; (note = strstr(line.start, NOTE)) && skip_note(note);) {
        ci_print(reader, (struct text_range){line.start, note});
        line.start = skip_note(note);
    }
    ci_print(reader, line);
}

/* A block without a name is no stage, but its end looks the same as a stage's. */
static void begin_block(struct reader *reader, const char *rest)
{
    const char *name = text_after(rest, " (");
    bool is_stage = name && strrchr(name, ')');
    reader->position.open_blocks = reader->position.open_blocks << 1 | is_stage;
    if (is_stage)
        ci_begin_section(reader, (struct text_range){name, strrchr(name, ')')});
    if (is_stage && text_starts_with(name, "Declarative: Post Actions"))
        ci_spare_section(reader);
}

static void end_block(struct reader *reader)
{
    if (reader->position.open_blocks & 1)
        ci_end_section(reader, text_range_of(""));
    reader->position.open_blocks >>= 1;
}

static void read_outcome(struct reader *reader, const char *text)
{
    const char *result = text_after(text, "Finished: ");
    int64_t status;
    if (text_starts_with(text, "Stage \"") && strstr(text, "\" skipped due to "))
        ci_spare_section(reader);
    if (scan_count(text_after(text, "ERROR: script returned exit code "), &status))
        ci_fail(reader, status);
    if (text_after(result, "SUCCESS"))
        note_status(reader, 0);
    if ((text_after(result, "FAILURE") || text_after(result, "ABORTED")) &&
        !reader->position.status)
        ci_fail(reader, 1);
}

static void read_line(struct reader *reader, struct text_range line)
{
    const char *rest = line.start;
    do {
        micros date;
        line.start = rest;
        if ((rest = scan_stamp(line.start, &date)))
            note_date(reader, date);
        else
            rest = skip_note(line.start);
        /* Text after a timestamp is the job's output, even if it looks like another timestamp. */
        if (rest && *line.start == '[' && *rest == '[') {
            line.start = rest;
            break;
        }
    } while (rest);
    const char *block = text_after(line.start, "[Pipeline] {");
    if (text_starts_with(line.start, "[Pipeline] }"))
        end_block(reader);
    print_without_notes(reader, line);
    if (block)
        begin_block(reader, block);
    ci_print_line(reader, text_range_of(""));
    read_outcome(reader, line.start);
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, read_line);
}

const struct source_format jenkins_format = {"jenkins", "line", FORMAT_IS_LOG, read_header,
                                             .read_record = read_record};
