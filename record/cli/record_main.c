/* reel-record: runs a command in a PTY and records it. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/base/message.h"
#include "formats/base/process.h"
#include "formats/cli/cli.h"
#include "record/cli/recorder_signals.h"
#include "record/launch.h"
#include "replay/adapter/adapter.h"
#include "replay/adapter/sandbox.h"

static const char usage[] = "reel-record [OPTIONS] [-- COMMAND [ARG...]]\n"
                            "Records COMMAND, or else your shell, and exits with its status.\n"
                            "\n"
                            "Examples:\n"
                            "  reel-record --name build -- make test\n"
                            "  reel-record -o bug.cast";

#define COMMON "name|output|size|detach|timeout|cwd|env|auto"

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
    return cli_fail(err);
}

/* Opens /dev/null on a closed stdin, stdout or stderr, or the cast could become descriptor 1. */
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
        cli_fail(&script->failure);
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
    recorder_catch_signals(&recorder);
    report.started = launch(&recorder, options, &report.err);
    memcpy(report.name, recorder.session.name_lock.name, sizeof report.name);
    if (!report.started)
        recorder_close(&recorder);
    if (report_fd >= 0) {
        /* Start-up notices have been written. Close stderr, as its reader waits for the end. */
        close(STDERR_FILENO);
        fill_closed_stdio();
        (void)!write(report_fd, &report, sizeof report);
        close(report_fd);
    }
    int status = report.started ? recorder_run(&recorder) : report_failure(&report.err);
    if (report.started)
        recorder_close(&recorder);
    tell_script_outcome(&recorder.script, options->output && strcmp(options->output, "-") == 0);
    tell_autopilot_outcome(&recorder.autopilot);
    if (*recorder.states.fault.message)
        warn("the adapter failed: %s", recorder.states.fault.message);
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
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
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
    cli_start("reel-record");
    fill_closed_stdio();
    if (argc == 2 && strcmp(argv[1], SERVE_ADAPTER) == 0) {
        sandbox_serve(&(int){0});
        _exit(STATUS_DONE);
    }
    struct launch_options options = {.policy.timeout = -1};
    const struct option_group groups[] = {{"Options", launch_fields, .values = &options},
                                          {"Autopilot", autopilot_fields, .values = &options},
                                          {0}};
    struct error err;
    bool ok =
        cli_parse(&(struct command_line){usage, groups, .ends_at_operand = true, .common = COMMON},
                  argc, argv, &options.command, &err);
    const char *shell = getenv("SHELL");
    if (options.command.count == 0)
        words_add(&options.command, shell && *shell ? shell : "/bin/sh");
    int status = !ok              ? report_failure(&err)
                 : options.detach ? record_detached(&options)
                                  : record(&options, -1);
    launch_options_free(&options);
    return status;
}
