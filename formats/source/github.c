/*
 * GitHub Actions. A step begins with "##[group]Run COMMAND", prints after its "##[endgroup]", and
 * lasts until the next. The runner states only failures, so what ends without one has passed.
 */
#include "formats/source/runner_log.h"

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    micros date = 0;
    return runner_scan_stamp(ci_head(reader), &date) || reader->is_forced
               ? ci_accept(reader, header, date)
               : HEADER_OF_ANOTHER_FORMAT;
}

/* The runner lists a step's script, inputs and environment under its heading. */
static bool has_header(const struct reader *reader, const char *command)
{
    static const char *const starts[] = {"\033[36;1m", "^[[36;1m", "with:", "env:", "shell: "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (runner_next_line_is(reader, starts[i]))
            return true;
    return runner_next_line_is(reader, command) ||
           (strpbrk(command, "/@") && runner_next_line_is(reader, "##[endgroup]"));
}

static bool is_action(const struct reader *reader, const char *command)
{
    return runner_next_line_is(reader, "with:") || text_starts_with(command, "docker://") ||
           (!strchr(command, ' ') && strchr(command, '@'));
}

/* Also a step's own group may be named "Run tests". */
static bool begins_step(const struct reader *reader, const char *group)
{
    const struct job_progress *job = &reader->position.job;
    const char *command = text_after(group, "Run ");
    if (!command)
        return group && !job->has_real_steps;
    return !(job->in_step && job->step_has_header) || has_header(reader, command);
}

static void end_step(struct reader *reader, micros next_date)
{
    if (reader->position.job.in_step && reader->position.job.has_real_steps)
        ci_give_result(reader, OUTCOME_PASSED, -1, NO_NAME);
    ci_end_step(reader, next_date);
}

static void begin_step(struct reader *reader, struct text_range heading)
{
    struct job_progress *job = &reader->position.job;
    const char *command = text_after(heading.start, "Run ");
    job->has_real_steps |= command != NULL;
    job->step_has_header = command && has_header(reader, command);
    job->step_is_script = job->step_has_header && !is_action(reader, command);
    ci_begin_step(reader, heading);
}

/* A step of a composite action. Each open one has a bit that tells if the job had failed before. */
static void begin_action(struct reader *reader, const char *properties, micros date)
{
    struct file_position *position = &reader->position;
    const char *name = text_after(properties, "display=");
    position->open_blocks = position->open_blocks << 1 | outcome_is_failure(position->job.outcome);
    end_step(reader, date);
    if (name && runner_next_line_is(reader, "##[end-action "))
        ci_begin_step(reader, (struct text_range){name, name + strcspn(name, ";]")});
}

static void end_action(struct reader *reader, const char *properties)
{
    struct file_position *position = &reader->position;
    bool had_failed = position->open_blocks & 1;
    bool has_failed = strstr(properties, ";outcome=failure");
    position->open_blocks >>= 1;
    if (has_failed && position->job.in_step)
        ci_give_result(reader, OUTCOME_FAILED, -1, NO_NAME);
    if (strstr(properties, ";outcome=skipped") && position->job.in_step)
        ci_give_result(reader, OUTCOME_SKIPPED, -1, NO_NAME);
    if (has_failed && strstr(properties, ";conclusion=success")) {
        ci_give_result(reader, OUTCOME_TOLERATED, -1, NO_NAME);
        if (!had_failed)
            ci_note_outcome(reader, OUTCOME_UNKNOWN, -1);
    } else if (has_failed) {
        ci_note_outcome(reader, OUTCOME_FAILED, -1);
    }
    end_step(reader, 0);
}

static void read_line(struct reader *reader, struct text_range line)
{
    struct job_progress *job = &reader->position.job;
    micros date = 0;
    const char *text = runner_scan_stamp(line.start, &date);
    line.start = text ? text : line.start;
    const char *group = text_after(line.start, "##[group]");
    const char *start = text_after(line.start, "##[start-action ");
    const char *end = text_after(line.start, "##[end-action ");
    bool is_step = begins_step(reader, group);
    bool is_last = strcmp(line.start, "Cleaning up orphan processes") == 0;
    job->has_real_steps |= text_starts_with(line.start, "Current runner version: ");
    if (is_step || is_last || strcmp(line.start, "Post job cleanup.") == 0)
        end_step(reader, text ? date : 0);
    if (start)
        begin_action(reader, start, text ? date : 0);
    if (text)
        note_date(reader, date);
    if (end)
        end_action(reader, end);
    else if (is_step)
        begin_step(reader, (struct text_range){group, line.end});
    else if (!start)
        runner_read_output(reader, line);
    if (text_starts_with(line.start, "##[error]Process completed with exit code "))
        end_step(reader, 0);
    if (is_last && !outcome_is_failure(job->outcome))
        ci_note_outcome(reader, OUTCOME_PASSED, 0);
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, false, read_line);
}

/* `gh run view --log` begins each line with "JOB<tab>STEP<tab>". */
static bool find_job(const char *line, const char *first, struct slice *name)
{
    (void)first;
    micros date;
    *name = (struct slice){line, strcspn(line, "\t")};
    return name->length > 0 && !scan_date(line, &date) && runner_scan_stamp(line, &date);
}

const struct source_format github_format = {
    "github", "line", FORMAT_IS_LOG, read_header, .read_record = read_record, .find_job = find_job};
