/*
 * GitLab: "section_start:SECONDS:NAME" and "section_end:...", which a CR and an erase hide. With
 * timestamps, a line begins with "DATE 00O" and a space, or a "+" if it joins the one before.
 */
#include <ctype.h>

#include "formats/source/ci_log.h"
#include "formats/source/section_line.h"

#define ERASE "\033[0K"

/* Returns the position of the space or the plus, or NULL. */
static const char *scan_stamp(const char *line, micros *date)
{
    const char *stream = text_after(scan_date(line, date), " ");
    bool is_stamp = stream && isxdigit((unsigned char)stream[0]) &&
                    isxdigit((unsigned char)stream[1]) && is_among(stream[2], "OE") &&
                    (!stream[3] || is_among(stream[3], " +\n"));
    return is_stamp ? stream + 3 : NULL;
}

/* The runner also writes them in the middle of a line. */
static const char *find_section_line(const char *text, struct section_line *found)
{
    for (text = strstr(text, "section_"); text; text = strstr(text + 1, "section_"))
        if (section_line_parse(text, found) && (!*found->end || is_among(*found->end, "\r\n\033")))
            return text;
    return NULL;
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    const char *head = ci_head(reader);
    struct section_line first;
    micros date;
    if (scan_stamp(head, &date))
        return ci_accept(reader, header, date);
    if (find_section_line(head, &first))
        return ci_accept(reader, header, first.date);
    return reader->is_forced || text_starts_with(head, ERASE "Running with gitlab-runner")
               ? ci_accept(reader, header, 0)
               : HEADER_OF_ANOTHER_FORMAT;
}

/* The runner's own sections that come after a job has failed. */
static bool tidies_up(const char *name)
{
    static const char *const starts[] = {"after_script", "archive_cache", "upload_artifacts",
                                         "cleanup_file_variables"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(name, starts[i]))
            return true;
    return false;
}

static const char *skip_erases(const char *text)
{
    while (text_starts_with(text, ERASE))
        text += strlen(ERASE);
    return text;
}

static void read_outcome(struct reader *reader, const char *text)
{
    text = ci_skip_styles(text);
    if (text_starts_with(text, "Job succeeded"))
        ci_note_outcome(reader, OUTCOME_PASSED, 0);
    if (text_starts_with(text, "WARNING: after_script failed, but job will continue"))
        ci_give_result(reader, OUTCOME_TOLERATED, -1, text_range_of("after_script"));
    if (!text_starts_with(text, "ERROR: Job failed"))
        return;
    /* Each executor has its own words. */
    int64_t status = MAX(ci_find_status(text, "exit code "), ci_find_status(text, "exit code: "));
    status = MAX(status, ci_find_status(text, "exit status "));
    ci_fail(reader,
            strstr(text, "execution took longer")                   ? OUTCOME_TIMEOUT
            : strstr(text, ": canceled")                            ? OUTCOME_CANCELLED
            : strstr(text, "signal: ") || strstr(text, "aborted: ") ? OUTCOME_KILLED
                                                                    : OUTCOME_FAILED,
            status);
}

/* Returns the text after the last section line. */
static const char *read_sections(struct reader *reader, const char *text, bool is_stamped)
{
    struct section_line section;
    for (const char *start; (start = find_section_line(text, &section));) {
        struct text_range name = {section.name, section.name + section.name_length};
        if (skip_erases(text) != start)
            ci_print(reader, (struct text_range){text, start});
        ci_end_line(reader);
        if (!is_stamped)
            note_date(reader, section.date);
        if (section.begins)
            ci_begin_section(reader, name);
        else
            ci_end_section(reader, name);
        if (section.begins && tidies_up(section.name))
            ci_spare_section(reader);
        text = skip_erases(section.end + (*section.end == '\r'));
    }
    return text;
}

static void read_line(struct reader *reader, struct text_range line)
{
    micros date;
    const char *joint = scan_stamp(line.start, &date);
    if (!joint || *joint != '+')
        ci_end_line(reader);
    if (joint) {
        note_date(reader, date);
        line.start = joint + (*joint != '\0');
    }
    const char *rest = read_sections(reader, line.start, joint != NULL);
    bool is_only_sections = rest != line.start && !rest[strspn(rest, "\r")];
    if (!is_only_sections) {
        ci_print(reader, (struct text_range){rest, line.end});
        reader->position.line_is_open = true;
    }
    read_outcome(reader, rest);
}

static void read_record(struct reader *reader)
{
    /* A line may be joined to one that ends in CR. */
    ci_read_record(reader, true, read_line);
}

const struct source_format gitlab_format = {"gitlab", "line", FORMAT_IS_LOG, read_header,
                                            .read_record = read_record};
