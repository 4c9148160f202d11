/*
 * Azure Pipelines: "##[section]Starting: NAME" and "##[section]Finishing: NAME" around each step,
 * and in the log of a whole job also around that.
 */
#include "formats/source/runner_log.h"

#define STARTING "##[section]Starting: "
#define FINISHING "##[section]Finishing: "

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    const char *head = ci_head(reader);
    micros date = 0;
    const char *text = runner_scan_stamp(head, &date);
    /* GitHub's first logs began in the same way. */
    bool is_ours =
        (text ? strstr(head, "Z " STARTING) != NULL : text_starts_with(head, STARTING)) &&
        !strstr(head, "Z Current runner version: ");
    return is_ours || reader->is_forced ? ci_accept(reader, header, date)
                                        : HEADER_OF_ANOTHER_FORMAT;
}

static void read_task_name(struct job_progress *job, const char *text)
{
    const char *name = text_after(text, "Task         : ");
    job->step_is_script |= name && text_choice("Bash|Command line|PowerShell", name) >= 0;
}

static void finish(struct reader *reader)
{
    const struct job_progress *job = &reader->position.job;
    if (job->in_step)
        ci_give_result(reader, OUTCOME_PASSED, -1, NO_NAME);
    ci_end_step(reader, 0);
    if (!outcome_is_failure(job->outcome))
        ci_note_outcome(reader, OUTCOME_PASSED, 0);
}

static void read_line(struct reader *reader, struct text_range line)
{
    struct job_progress *job = &reader->position.job;
    micros date = 0;
    const char *text = runner_scan_stamp(line.start, &date);
    line.start = text ? text : line.start;
    const char *name = text_after(line.start, STARTING);
    if (name)
        ci_end_step(reader, 0);
    if (text)
        note_date(reader, date);
    if (name && job->outcome == OUTCOME_PASSED)
        ci_note_outcome(reader, OUTCOME_UNKNOWN, -1);
    if (name && !runner_next_line_is(reader, STARTING)) {
        job->step_is_script = false;
        ci_print(reader, text_range_of("\033[1mStarting: "));
        ci_begin_step(reader, (struct text_range){name, line.end});
        return;
    }
    if (text_starts_with(line.start, FINISHING))
        finish(reader);
    runner_read_output(reader, line);
    read_task_name(job, line.start);
    if (job->in_step && text_starts_with(line.start, "Skipping step due to condition evaluation"))
        ci_give_result(reader, OUTCOME_SKIPPED, -1, NO_NAME);
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, false, read_line);
}

const struct source_format azure_format = {"azure", "line", FORMAT_IS_LOG, read_header,
                                           .read_record = read_record};
