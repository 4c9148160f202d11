/*
 * Jenkins: "[DATE] " before lines of output, "[Pipeline] { (NAME)" and "[Pipeline] }" around a
 * stage, and on disk concealed notes for its own pages.
 */
#include "formats/source/ci_log.h"

#define NOTE "\033[8mha:"
#define NOTE_END "\033[0m"
#define BRANCH "Branch: "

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

/*
 * A block without a name is no stage, but its end looks the same as a stage's. The lines of
 * parallel branches are mixed and do not tell whose they are, so no block inside them is followed.
 */
static void begin_block(struct reader *reader, const char *rest)
{
    const char *name = text_after(rest, " (");
    struct text_range stage = {name, name ? strrchr(name, ')') : NULL};
    if (!reader->position.job.parallel_depth) {
        reader->position.open_blocks = reader->position.open_blocks << 1 | (stage.end != NULL);
        if (stage.end)
            ci_begin_section(reader, stage);
        if (stage.end && text_starts_with(name, "Declarative: Post Actions"))
            ci_spare_section(reader);
    } else if (stage.end && text_starts_with(name, BRANCH)) {
        ci_begin_branch(reader, (struct text_range){name + strlen(BRANCH), stage.end});
        reader->position.job.open_branches++;
    } else if (stage.end) {
        ci_mark(reader, stage);
    }
}

static void end_block(struct reader *reader)
{
    if (reader->position.job.parallel_depth)
        return;
    if (reader->position.open_blocks & 1)
        ci_end_section(reader, NO_NAME);
    reader->position.open_blocks >>= 1;
}

static void follow_parallel(struct reader *reader, const char *step)
{
    struct job_progress *job = &reader->position.job;
    if (strcmp(step, "parallel") == 0)
        job->parallel_depth++;
    else if (strcmp(step, "// parallel") == 0 && job->parallel_depth > 0)
        job->parallel_depth--;
    for (; !job->parallel_depth && job->open_branches > 0; job->open_branches--)
        ci_end_section(reader, NO_NAME);
}

/* A job that is no pipeline begins each build step with "[FOLDER] $ COMMAND". */
static const char *scan_build_step(const struct reader *reader, const char *text)
{
    const char *command = *text == '[' ? text_after(strchr(text, ']'), "] $ ") : NULL;
    if (!command || reader->position.open_blocks)
        return NULL;
    bool is_script = strstr(command, "/jenkins") || strstr(command, "/hudson");
    return is_script && text_ends_with(command, ".sh") ? "Execute shell" : command;
}

static void read_result(struct reader *reader, const char *result)
{
    enum outcome before = reader->position.job.outcome;
    if (strcmp(result, "SUCCESS") == 0)
        ci_note_outcome(reader, OUTCOME_PASSED, 0);
    else if (strcmp(result, "NOT_BUILT") == 0)
        ci_note_outcome(reader, OUTCOME_SKIPPED, -1);
    else if (strcmp(result, "UNSTABLE") == 0)
        ci_note_outcome(reader, OUTCOME_FAILED, -1);
    else if (strcmp(result, "ABORTED") == 0 && before != OUTCOME_TIMEOUT)
        ci_fail(reader, OUTCOME_CANCELLED, -1);
    else if (strcmp(result, "FAILURE") == 0 && !outcome_is_failure(before))
        ci_fail(reader, OUTCOME_FAILED, -1);
}

static void read_outcome(struct reader *reader, const char *text)
{
    const char *branch = text_after(text, "Failed in branch ");
    bool is_parallel = reader->position.job.parallel_depth > 0;
    if (text_starts_with(text, "Stage \"") && strstr(text, "\" skipped due to ") && !is_parallel) {
        ci_spare_section(reader);
        ci_give_result(reader, OUTCOME_SKIPPED, -1, NO_NAME);
    } else if (branch) {
        ci_give_result(reader, OUTCOME_FAILED, -1, text_range_of(branch));
        ci_note_outcome(reader, OUTCOME_FAILED, -1);
    } else if (text_starts_with(text, "ERROR: script returned exit code ") && !is_parallel) {
        ci_fail(reader, OUTCOME_FAILED, ci_find_status(text, "exit code "));
    } else if (text_starts_with(text, "Build step '") && strstr(text, "marked build as failure")) {
        ci_fail(reader, OUTCOME_FAILED, -1);
        ci_end_step(reader, 0);
    } else if (text_starts_with(text, "Timeout has been exceeded") ||
               text_starts_with(text, "Build timed out (after ")) {
        ci_fail(reader, OUTCOME_TIMEOUT, -1);
    } else if (text_starts_with(text, "Finished: ")) {
        read_result(reader, text + strlen("Finished: "));
    }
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
    const char *step = text_after(line.start, "[Pipeline] ");
    const char *build_step = scan_build_step(reader, line.start);
    if (text_after(step, "}"))
        end_block(reader);
    if (step)
        follow_parallel(reader, step);
    if (build_step)
        ci_end_step(reader, 0);
    print_without_notes(reader, line);
    if (text_after(step, "{"))
        begin_block(reader, step + 1);
    if (build_step)
        ci_begin_section(reader, text_range_of(build_step));
    reader->position.job.in_step |= build_step != NULL;
    ci_print_line(reader, NO_NAME);
    read_outcome(reader, line.start);
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, false, read_line);
}

const struct source_format jenkins_format = {"jenkins", "line", FORMAT_IS_LOG, read_header,
                                             .read_record = read_record};
