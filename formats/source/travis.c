/*
 * Travis CI. A step is a line "$ COMMAND" and what follows. Most lie between "travis_time:start:ID"
 * and "travis_time:end:ID:start=NS,finish=NS,...", which a CR and an erase hide, as they do
 * "travis_fold:start:NAME". Scripts write these too, so a step ends only at its own ID.
 */
#include <stdlib.h>

#include "formats/source/ci_log.h"

#define TIME_START "travis_time:start:"
#define TIME_END "travis_time:end:"
#define FOLD_START "travis_fold:start:"
#define FOLD_END "travis_fold:end:"
#define RESULT "The command \""

/* 0 if the token has none. */
static micros date_in(const char *token, const char *key)
{
    char *text = mem_string_until(token, "\r\n\033");
    const char *digits = text_after(strstr(text, key), key);
    double seconds = digits ? strtod(digits, NULL) / 1e9 : 0;
    free(text);
    return seconds > 0 && seconds <= UINT32_MAX ? (micros)(seconds * SECOND) : 0;
}

static enum header_result read_header(struct reader *reader, struct cast_header *header,
                                      struct error *err)
{
    (void)err;
    const char *head = ci_head(reader);
    const char *end = strstr(head, TIME_END);
    if (!reader->is_forced && !ci_find_line(head, FOLD_START) && !ci_find_line(head, TIME_START) &&
        !text_starts_with(head, "Using worker: "))
        return HEADER_OF_ANOTHER_FORMAT;
    return ci_accept(reader, header, end ? date_in(end, ":start=") : 0);
}

static const char *find_token(const char *text)
{
    for (text = strstr(text, "travis_"); text; text = strstr(text + 1, "travis_")) {
        bool is_token = text_starts_with(text, TIME_START) || text_starts_with(text, TIME_END) ||
                        text_starts_with(text, FOLD_START) || text_starts_with(text, FOLD_END);
        /* Else it is part of a command that prints one. */
        char after = text[strcspn(text, "\r\033 \\\"'$")];
        if (is_token && (!after || after == '\r' || after == '\033'))
            return text;
    }
    return NULL;
}

static uint64_t id_of(const char *id)
{
    return mem_hash(id, strcspn(id, ":\r\033"));
}

static void end_step(struct reader *reader)
{
    ci_end_step(reader, 0);
    reader->position.job.step_id = 0;
}

/* Only the end of a timer tells when it began. */
static void look_for_start(struct reader *reader, const char *rest)
{
    struct text_range following = ci_following(reader);
    const char *end = strstr(rest, TIME_END);
    if (!end)
        end = memmem(following.start, following.end - following.start, TIME_END, strlen(TIME_END));
    if (end && id_of(end + strlen(TIME_END)) == reader->position.job.step_id &&
        date_in(end, ":start="))
        note_date(reader, date_in(end, ":start="));
}

static void read_token(struct reader *reader, struct text_range token, const char *rest)
{
    struct job_progress *job = &reader->position.job;
    const char *fold = text_after(token.start, FOLD_START);
    const char *start = text_after(token.start, TIME_START);
    const char *end = text_after(token.start, TIME_END);
    if (end && !reader->position.has_origin && date_in(end, ":start="))
        note_date(reader, date_in(end, ":start="));
    if (end && date_in(end, ",finish="))
        note_date(reader, date_in(end, ",finish="));
    if (!job->step_id || (end && id_of(end) == job->step_id))
        end_step(reader);
    if (fold)
        ci_mark(reader, (struct text_range){fold, token.end});
    if (start && !job->step_id && text_starts_with(ci_skip_styles(rest), "$ ")) {
        job->step_id = id_of(start);
        look_for_start(reader, rest);
    }
}

/* The lines with which Travis ends a job early. */
static void read_ending(struct reader *reader, const char *text)
{
    static const struct {
        const char *start;
        enum outcome outcome;
    } endings[] = {{"No output has been received in the last ", OUTCOME_TIMEOUT},
                   {"The job exceeded the maximum time limit", OUTCOME_TIMEOUT},
                   {"The job exceeded the maximum log length", OUTCOME_KILLED},
                   {"The log length has exceeded the limit", OUTCOME_KILLED},
                   {"Done: Job Cancelled", OUTCOME_CANCELLED}};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_starts_with(text, endings[i].start))
            ci_fail(reader, endings[i].outcome, -1);
    if (text_starts_with(text, "Done. Your build exited with ")) {
        int64_t status = ci_find_status(text, "exited with ");
        ci_note_outcome(reader, OUTCOME_UNKNOWN, -1);
        ci_note_outcome(reader, outcome_of_status((int)status), status);
    }
}

static void read_result(struct reader *reader, const char *text)
{
    int64_t fatal = ci_find_status(text, "\" failed and exited with ");
    int64_t status = fatal >= 0 ? fatal : ci_find_status(text, "\" exited with ");
    reader->position.job.in_result = status < 0 && !strstr(text, "\" failed");
    if (status < 0)
        return;
    ci_give_result(reader, outcome_of_status((int)status), status, NO_NAME);
    end_step(reader);
    if (status > 0)
        ci_note_outcome(reader, OUTCOME_FAILED, fatal);
}

static void read_text(struct reader *reader, struct text_range text)
{
    struct job_progress *job = &reader->position.job;
    const char *words = ci_skip_styles(text.start);
    const char *command = reader->position.line_is_open ? NULL : text_after(words, "$ ");
    bool is_step = command && command < text.end && !(job->step_id && job->in_step);
    if (!job->step_id && (is_step || text_starts_with(words, "Done. Your build")))
        end_step(reader);
    ci_print(reader, text);
    if (is_step) {
        ci_begin_section(reader, (struct text_range){command, text.end});
        job->in_step = true;
        job->in_result = false;
    }
}

static void read_line(struct reader *reader, struct text_range line)
{
    const char *whole = line.start;
    for (const char *token; (token = find_token(line.start));) {
        const char *end = token + strcspn(token, "\r\033");
        if (ci_skip_styles(line.start) < token)
            read_text(reader, (struct text_range){line.start, token});
        ci_end_line(reader);
        line.start = end + (*end == '\r');
        line.start += text_starts_with(line.start, "\033[0K") ? strlen("\033[0K") : 0;
        read_token(reader, (struct text_range){token, end}, line.start);
    }
    read_text(reader, line);
    reader->position.line_is_open |= line.start == whole;
    ci_end_line(reader);
    const char *words = ci_skip_styles(line.start);
    if (reader->position.job.in_result || text_starts_with(words, RESULT))
        read_result(reader, words);
    read_ending(reader, words);
}

static void read_record(struct reader *reader)
{
    ci_read_record(reader, false, read_line);
}

const struct source_format travis_format = {"travis", "line", FORMAT_IS_LOG, read_header,
                                            .read_record = read_record};
