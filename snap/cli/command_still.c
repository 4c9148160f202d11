#include "snap/cli/command_still.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "record/capture.h"
#include "record/cli/private_run.h"

static bool judge(const struct command_still *still, const struct capture *capture, int expected,
                  struct error *err)
{
    if (capture->end == CAPTURE_TOO_LONG)
        return fail(err, "the command printed over the limit of %s characters, and was ended",
                    format_count(MAX_CAPTURED_CHARS).text);
    if (expected == ANY_STATUS)
        return true;
    if (capture->end == CAPTURE_TIMED_OUT)
        return fail_with(
            err, STATUS_NO_MATCH,
            "the command still ran after %s; give a longer `%stimeout`, or `%sstatus any` "
            "to picture it then",
            format_duration(capture->timeout).text, still->option_prefix, still->option_prefix);
    if (capture->end != CAPTURE_EXITED)
        return !still->status ||
               fail_with(err, STATUS_NO_MATCH, "the command did not exit, so its status is not %d",
                         expected);
    return capture->exit_code == expected ||
           fail_with(err, STATUS_NO_MATCH,
                     "the command's status is %d, not %d; if that is meant, give `%sstatus %d`",
                     capture->exit_code, expected, still->option_prefix, capture->exit_code);
}

static bool draw(const struct command_still *still, const struct capture *capture, size_t *stale,
                 struct error *err)
{
    struct still_request request = *still->request;
    struct look_options *look = &request.still.look;
    request.input.recording = (struct recording_options){.alias = "the command's output"};
    request.still.is_full = !capture->shows_full_screen;
    request.still.hints = false;
    look->trim = !look->crop || look->trim;
    look->cursor = false;
    look->shows_command &= capture->shows_full_screen;
    struct excerpt excerpt;
    bool ok = still_request_open(&request, still->launch->output, NULL, &excerpt, err) &&
              still_request_make(&request, &excerpt, MOMENT_END, stale, err);
    if (ok)
        redactor_report(excerpt.redactor);
    excerpt_close(&excerpt);
    if (ok && capture->end == CAPTURE_WAITING && !still->status)
        warn("%s shows a command that waits for input; a demo can answer it, and `%sstatus any` "
             "says that this is meant",
             strcmp(request.still.output, "-") ? request.still.output : "the picture",
             still->option_prefix);
    return ok;
}

/* Finds faults of the look before anything runs. */
static bool find_theme(const struct still_options *options, struct theme *theme, struct error *err)
{
    struct look look;
    bool ok = look_open(&look, &options->look, &(struct cast_header){0},
                        options->format != STILL_PNG, err);
    *theme = look.themes[0];
    look_close(&look);
    return ok;
}

static char *heading_of(const char *line)
{
    struct buf heading = {0};
    buf_add_string(&heading, STYLED_HEADING_PROMPT);
    text_add_on_one_line(&heading, line);
    buf_add_string(&heading, "\033[m\r\n");
    return buf_string(&heading);
}

bool command_still_make(const struct command_still *still, size_t *stale, struct buf *details,
                        struct error *err)
{
    const struct still_request *request = still->request;
    struct theme theme;
    int expected = 0;
    if ((still->status && !expected_status_parse(still->status, &expected, err)) ||
        !excerpt_check(&(struct excerpt_plan){0}, &request->input, err) ||
        !find_theme(&request->still, &theme, err))
        return false;
    char *heading = still->hides_line ? NULL : heading_of(still->line);
    struct capture capture = {still->shell, still->line, .heading = heading};
    struct script script = {0};
    char *after_heading = format_string("+0.000001s:byte:%zu", heading ? strlen(heading) : 0);
    capture_prepare(&capture, still->launch, &script);
    bool has_run = private_run(&(struct private_run){still->launch, &script, .theme = &theme}, err);
    bool is_good = has_run && judge(still, &capture, expected, err);
    if (has_run && !is_good && capture.end == CAPTURE_EXITED)
        private_run_explain(still->launch->output, after_heading, &request->input.redact, details);
    bool ok = is_good && draw(still, &capture, stale, err);
    script_free(&script);
    capture_free(&capture);
    free(after_heading);
    free(heading);
    return ok;
}
