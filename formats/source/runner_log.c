#include "formats/source/runner_log.h"

const char *runner_scan_stamp(const char *line, micros *date)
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

bool runner_next_line_is(const struct reader *reader, const char *start)
{
    micros date;
    const char *line = ci_following(reader).start;
    const char *text = runner_scan_stamp(line, &date);
    return text_starts_with(text ? text : line, start);
}

/* The errors with which a runner ends a step, and the words before any status in them. */
static const struct {
    const char *words;
    enum outcome outcome;
} endings[] = {
    {"Process completed with exit code ", OUTCOME_FAILED},
    {" exited with code '", OUTCOME_FAILED},
    {"' failed with exit code ", OUTCOME_FAILED},
    {" failed with return code: ", OUTCOME_FAILED},
    {"Exit code ", OUTCOME_FAILED},
    {" lines to the standard error stream", OUTCOME_FAILED},
    {"An error occurred trying to start process", OUTCOME_FAILED},
    {" has timed out", OUTCOME_TIMEOUT},
    {" has exceeded the maximum execution time", OUTCOME_TIMEOUT},
    {" ran longer than the maximum time", OUTCOME_TIMEOUT},
    {"The operation was canceled", OUTCOME_CANCELLED},
    {"The Operation will be canceled", OUTCOME_CANCELLED},
    {" has received a shutdown signal", OUTCOME_KILLED},
    {"Operating system is shutting down", OUTCOME_KILLED},
};

/* A script's other errors are annotations. An action has no other way to fail. */
static void read_error(struct reader *reader, const char *message)
{
    const struct job_progress *job = &reader->position.job;
    size_t i = 0;
    while (i < COUNT_OF(endings) && !strstr(message, endings[i].words))
        i++;
    bool is_ending = i < COUNT_OF(endings);
    if (!is_ending && job->in_step && job->step_is_script)
        return;
    enum outcome outcome = is_ending ? endings[i].outcome : OUTCOME_FAILED;
    int64_t status = is_ending ? ci_find_status(message, endings[i].words) : -1;
    if (job->in_step)
        ci_give_result(reader, outcome, status, NO_NAME);
    ci_note_outcome(reader, outcome, status);
}

void runner_read_output(struct reader *reader, struct text_range text)
{
    static const struct {
        const char *tag, *before, *after;
    } tags[] = {{"##[error]", "\033[1;31mError:\033[m ", ""},
                {"##[warning]", "\033[1;33mWarning:\033[m ", ""},
                {"##[notice]", "\033[1mNotice:\033[m ", ""},
                {"##[group]", "\033[1m", "\033[m"},
                {"##[section]", "\033[1m", "\033[m"},
                {"##[command]", "\033[34m", "\033[m"}};
    const char *error = text_after(text.start, "##[error]");
    const char *after = "";
    if (text_starts_with(text.start, "##[endgroup]"))
        return;
    if (text_starts_with(text.start, "##[group]"))
        ci_mark(reader, (struct text_range){text.start + strlen("##[group]"), text.end});
    for (size_t i = 0; *text.start == '#' && i < COUNT_OF(tags); i++) {
        if (text_starts_with(text.start, tags[i].tag)) {
            ci_print(reader, text_range_of(tags[i].before));
            text.start += strlen(tags[i].tag);
            after = tags[i].after;
            break;
        }
    }
    ci_print(reader, text);
    ci_print_line(reader, text_range_of(after));
    if (error)
        read_error(reader, error);
}
