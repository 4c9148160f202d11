/* reel-record: runs a command in a PTY and records it. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/process.h"
#include "record/launch.h"

#define FIELD(name) .offset = offsetof(struct launch_options, name)

static const struct option_spec specs[] = {
    {"output", "FILE.cast", "write here instead of the store; - is stdout", OPTION_TEXT,
     FIELD(output), 'o'},
    {"overwrite", NULL, "replace an existing file", OPTION_FLAG, FIELD(overwrite)},
    {"no-log", NULL, "keep no files", OPTION_FLAG, FIELD(no_log)},
    {"name", "NAME", "the session's name (from the command)", OPTION_TEXT, FIELD(name)},
    {"title", "TEXT", "the recording's title", OPTION_TEXT, FIELD(title)},
    {"cwd", "DIR", "run the command here", OPTION_TEXT, FIELD(cwd)},
    {"cwd-of", "NAME", "run it where that session is", OPTION_TEXT, FIELD(cwd_of)},
    {"env", "KEY=VALUE", "set for the command (repeatable)", OPTION_LIST, FIELD(env)},
    {"size", "COLSxROWS", "a fixed size (the terminal's, else 120x30)", OPTION_SIZE, FIELD(size)},
    {"headless", NULL, "neither read stdin nor pass output through", OPTION_FLAG, FIELD(headless)},
    {"detach", NULL, "run in the background and print the name", OPTION_FLAG, FIELD(detach), 'd'},
    {"keep", NULL, "stay reachable after the command ends", OPTION_FLAG, FIELD(keep)},
    {"no-shell-marks", NULL, "do not make bash, zsh or fish mark its commands", OPTION_FLAG,
     FIELD(no_shell_marks)},
    {"pause-key", "KEY", "pauses and resumes the recording, such as ctrl-p", OPTION_TEXT,
     FIELD(pause_key)},
    {"timeout", "TIME", "end the command then, with status 124", OPTION_TIME, FIELD(timeout)},
    {"step", "'VERB ARG...'", "drive it with a reel-ctl verb (repeatable)", OPTION_LIST,
     FIELD(steps)},
    {"script", "FILE", "drive it with verbs, one a line", OPTION_TEXT, FIELD(script)},
    {0}};

static const struct option_spec autopilot_specs[] = {
    {"auto", NULL, "answer the command's questions by rules", OPTION_FLAG, FIELD(autopilot)},
    {"policy", "FILE", "more rules; implies --auto", OPTION_TEXT, FIELD(policy.config.policy)},
    {"decider", "COMMAND", "is asked what no rule knows; implies --auto", OPTION_TEXT,
     FIELD(policy.decider)},
    {"prompt-timeout", "TIME", "give up on a question then, with status 130 (30)", OPTION_TIME,
     FIELD(policy.patience)},
    {"no-config", NULL, "skip the user's and the project's configuration", OPTION_FLAG,
     FIELD(policy.config.skips_files)},
    {0}};

static const char usage[] = "reel-record [OPTIONS] [-- COMMAND [ARG...]]\n"
                            "Records COMMAND (default: $SHELL) and exits with its status.";

/* What a detached recorder tells the process that started it. */
struct start_report {
    bool started;
    char name[MAX_NAME + 1];
    struct error err;
};

static int report_failure(struct error *err)
{
    if (err->status == STATUS_ERROR)
        err->status = STATUS_OWN_FAILURE;
    return error_report(err);
}

/* Otherwise the cast could be opened as descriptor 1, and receive the command's output twice. */
static void fill_closed_stdio(void)
{
    int fd;
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO)
        continue;
    if (fd >= 0)
        close(fd);
}

static void tell_script_outcome(struct script *script, bool stdout_is_cast)
{
    buf_flush(&script->results, stdout_is_cast ? stderr : stdout);
    if (script->state == SCRIPT_FAILED) {
        error_report(&script->failure);
        fputs(script->failure_screen, stderr);
    }
}

static void tell_autopilot_outcome(const struct autopilot *pilot)
{
    if (pilot->gave_up)
        warn("gave up (%s) at the question: %s", pilot->gave_up, pilot->line);
}

/* With a report_fd, says there how the start went, instead of on stderr. */
static int record(const struct launch_options *options, int report_fd)
{
    static struct recorder recorder;
    struct start_report report = {0};
    recorder_init(&recorder);
    report.started = launch(&recorder, options, &report.err);
    memcpy(report.name, recorder.session.claim.name, sizeof report.name);
    if (!report.started)
        recorder_close(&recorder);
    if (report_fd >= 0) {
        (void)!write(report_fd, &report, sizeof report);
        close(report_fd);
    }
    int status = report.started ? recorder_run(&recorder) : report_failure(&report.err);
    if (report.started)
        recorder_close(&recorder);
    tell_script_outcome(&recorder.script, options->output && strcmp(options->output, "-") == 0);
    tell_autopilot_outcome(&recorder.autopilot);
    script_free(&recorder.script);
    free(recorder.autopilot.line);
    return status;
}

static int record_detached(const struct launch_options *options)
{
    struct start_report report = {0};
    int channel[2];
    if (!private_pipe(channel, &report.err))
        return report_failure(&report.err);
    pid_t pid = fork();
    if (pid == 0) {
        setsid();
        close(channel[0]);
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
            close(fd);
        fill_closed_stdio();
        return record(options, channel[1]);
    }
    error_set(&report.err, STATUS_ERROR, "cannot start the recorder: %s",
              pid < 0 ? strerror(errno) : "it died at once");
    close(channel[1]);
    if (read(channel[0], &report, sizeof report) != sizeof report || !report.started)
        return report_failure(&report.err);
    puts(report.name);
    return STATUS_DONE;
}

int main(int argc, char **argv)
{
    program_name = "reel-record";
    fill_closed_stdio();
    struct launch_options options = {.policy.patience = -1};
    const struct option_group groups[] = {
        {"Options", specs, &options}, {"Autopilot", autopilot_specs, &options}, {0}};
    struct error err;
    bool ok = options_parse(&(struct command_line){usage, groups, true, NULL}, argc, argv,
                            &options.command, &err);
    const char *shell = getenv("SHELL");
    if (options.command.count == 0)
        words_add(&options.command, shell && *shell ? shell : "/bin/sh");
    int status = !ok              ? report_failure(&err)
                 : options.detach ? record_detached(&options)
                                  : record(&options, -1);
    words_free(&options.command);
    words_free(&options.env);
    words_free(&options.steps);
    return status;
}
