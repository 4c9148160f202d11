/* reel-snap: a recording's screen, a text or a command, as PNG, SVG, HTML or text. */
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/outfile.h"
#include "formats/base/paths.h"
#include "formats/base/text.h"
#include "formats/cli/cli.h"
#include "record/capture.h"
#include "snap/cli/command_still.h"

struct arguments {
    struct still_request request;
    struct words operands, command, given;
    const char *status;
    micros timeout;
    bool hides_command;
    char *line; /* of the command, or NULL */
    char *default_output;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct field command_fields[] = {
    {"status", "N|any", "the status to expect (0)", FIELD_TEXT, FIELD(status)},
    {"timeout", "TIME", "give up on it then (60)", FIELD_TIME, FIELD(timeout)},
    {"no-command", NULL, "leave its line out", FIELD_FLAG, FIELD(hides_command)},
    {0}};

#define ONLY_FOR_RECORDINGS "at|command|why|widget|sheet|input-format|raw|job|timing"

static const char usage[] =
    "reel-snap [OPTIONS] [RECORDING] [-o FILE]\n"
    "       reel-snap [OPTIONS] [-o FILE] -- COMMAND...\n"
    "Pictures a command, a recording or piped text, with credentials masked.\n"
    "\n"
    "Examples:\n"
    "  reel-snap -o log.png -- git log --graph -8\n"
    "  reel-snap build --command failed --window -o why.svg";

#define COMMON "output|at|command|why|theme|window|font-size|size"

static const char *recording_of(const struct arguments *args)
{
    return args->operands.count ? args->operands.items[0] : NULL;
}

static bool name_output(struct arguments *args, struct error *err)
{
    struct still_options *still = &args->request.still;
    struct label ending = text_nth_choice(STILL_FORMATS, MAX(still->format, 0));
    if (args->line) {
        char *program = mem_string_until(args->command.items[0], " \t\n;|&<>()'\"$=");
        const char *name = path_file_name(program);
        args->default_output = format_string("%s.%s", *name ? name : "command", ending.text);
        free(program);
    } else {
        args->default_output = recording_name_output(recording_of(args), ending.text, err);
    }
    still->output = args->default_output;
    still->keeps_existing = true;
    return still->output && (still->check || outfile_check_absent(still->output, err));
}

static bool check_kind_of_input(const struct arguments *args, struct error *err)
{
    size_t allowed = args->line ? 0 : 1;
    if (args->operands.count > allowed)
        return fail(err, "unexpected argument '%s'%s", args->operands.items[allowed],
                    args->line ? "" : "; a command goes after --");
    for (size_t i = 0; i < args->given.count; i++) {
        const char *option = args->given.items[i];
        if (args->line && text_choice(ONLY_FOR_RECORDINGS, option) >= 0)
            return fail(err, "--%s goes with a recording, not with -- COMMAND", option);
        if (!args->line && fields_find_name(command_fields, option))
            return fail(err, "--%s goes with -- COMMAND", option);
    }
    return !words_have(&args->given, "timeout") || args->timeout > 0 ||
           fail(err, "--timeout must be above 0");
}

static bool check_arguments(struct arguments *args, struct error *err)
{
    struct still_options *still = &args->request.still;
    still->check |= still->checks_content;
    if (!check_kind_of_input(args, err) || !still_request_check(&args->request, err) ||
        (!args->line && !recordings_choose(&args->operands, err)) ||
        (!still->output && !name_output(args, err)) ||
        !still_request_choose_format(&args->request, &args->given, err))
        return false;
    bool to_stdout = strcmp(still->output, "-") == 0;
    if (to_stdout && still->check)
        return fail(err, "--check needs a file to compare with");
    if (to_stdout && still->format == STILL_PNG && isatty(STDOUT_FILENO))
        return fail(err, "will not write a PNG to a terminal");
    return true;
}

static void name_result(const struct arguments *args, const char *newest)
{
    const struct still_options *still = &args->request.still;
    if (newest && !still->check)
        inform("wrote %s from the newest run, %s", still->output, newest);
    else if (args->default_output && !still->check)
        inform("wrote %s", args->default_output);
}

static bool snap_recording(const struct arguments *args, size_t *stale, struct error *err)
{
    struct excerpt excerpt;
    bool ok = still_request_open(&args->request, recording_of(args), NULL, &excerpt, err) &&
              still_request_make(&args->request, &excerpt, excerpt.range.to, stale, err);
    excerpt_warn(&excerpt);
    if (ok && !*stale)
        redactor_report(excerpt.redactor);
    if (ok)
        name_result(args, excerpt.recording.newest);
    excerpt_close(&excerpt);
    return ok;
}

static bool snap_command(const struct arguments *args, size_t *stale, struct buf *details,
                         struct error *err)
{
    const struct recording_options *screen = &args->request.input.recording;
    struct launch_options launch = {.policy.timeout = -1,
                                    .size = screen->size,
                                    .timeout = args->timeout,
                                    .narrow_emoji = screen->narrow_emoji};
    const struct command_still still = {"bash",  args->line,     args->status, args->hides_command,
                                        &launch, &args->request, "--"};
    bool ok = command_still_make(&still, stale, details, err);
    if (ok)
        name_result(args, NULL);
    launch_options_free(&launch);
    return ok;
}

int main(int argc, char **argv)
{
    cli_start("reel-snap");
    struct arguments args = {.request = DEFAULT_STILL_REQUEST};
    struct look_options *look = &args.request.still.look;
    const struct option_group groups[] = {{"Picture", still_fields, .values = &args.request},
                                          {"Command", command_fields, .values = &args},
                                          {"Look", look_fields, .values = look},
                                          INPUT_OPTION_GROUPS(args.request.input),
                                          {0}};
    struct config config = {0};
    struct buf details = {0};
    struct error err;
    size_t stale = 0;
    args.request.still.hints = true;
    bool ok = cli_parse(
        &(struct command_line){usage, groups, false, &args.given, &args.command, .common = COMMON},
        argc, argv, &args.operands, &err);
    args.line = args.command.count ? capture_join(&args.command) : NULL;
    if (ok && look->list_themes)
        cli_print_themes();
    else if (ok)
        ok = look_options_configure(look, &config, &args.given, &err) &&
             check_arguments(&args, &err) &&
             (args.line ? snap_command(&args, &stale, &details, &err)
                        : snap_recording(&args, &stale, &err));
    int status = !ok ? cli_fail(&err) : stale ? STATUS_NO_MATCH : STATUS_DONE;
    report_details(buf_string(&details));

    buf_free(&details);
    free(args.line);
    free(args.default_output);
    words_free(&args.operands);
    words_free(&args.command);
    words_free(&args.given);
    config_free(&config);
    redact_options_free(&args.request.input.redact);
    return cli_finish(status);
}
