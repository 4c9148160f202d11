/* reel-ctl: drives live sessions. */
#include <signal.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "formats/cli/cli.h"
#include "formats/cli/signals.h"
#include "formats/os/os.h"
#include "record/cli/ctl_commands.h"
#include "record/ops/replies.h"
#include "record/protocol/client.h"
#include "record/script/verbs.h"
#include "replay/redact/redactor.h"

static const struct field general_fields[] = {
    {"json", NULL, "print the reply as it is", FIELD_FLAG, .offset = 0}, {0}};

/* The verbs that are no operation of a session. */
static const struct {
    const char *name, *operands, *help;
    int (*run)(const char *self, int argc, char **argv);
} own_verbs[] = {
    {"cred", " set|list|rm [NAME]", "Keep credentials in the system keyring", cred_main},
    {"config", " show|check", "Print the merged configuration, or check it", config_main},
    {"adapters", " [FILE]", "List the built-in adapters, or check one", adapters_main},
    {"doctor", "", "Check the store, fonts, ffmpeg, the keyring and the shell", doctor_main},
    {"serve", " --stdio|--socket PATH", "Serve all of these as JSON-RPC 2.0", serve_main},
    {"mcp", "", "Serve the Model Context Protocol on stdio", mcp_main},
};

/* A line for each: its synopsis, a tab and its help. */
static void write_verbs(struct buf *out)
{
    buf_add_string(out, "list\tList the live sessions\n");
    for (const struct op *op = all_ops(); op->name; op++) {
        if (!(op->traits & OP_IS_VERB))
            continue;
        verb_write_synopsis(op, out);
        buf_printf(out, "\t%s\n", op->help);
    }
    for (size_t i = 0; i < COUNT_OF(own_verbs); i++)
        buf_printf(out, "%s%s\t%s\n", own_verbs[i].name, own_verbs[i].operands, own_verbs[i].help);
}

/* Appends the rows of the common verbs, or of the others. */
static void write_verb_help(bool common, struct buf *out)
{
    struct buf verbs = {0};
    write_verbs(&verbs);
    char *rest = buf_string(&verbs);
    for (char *synopsis; *(synopsis = strsep(&rest, "\t"));) {
        const char *help = strsep(&rest, "\n");
        char *verb = mem_string_until(synopsis, " ");
        if ((text_choice("list|run|send|keys|read|wait|attach|kill", verb) >= 0) == common)
            cli_write_help_row(out, synopsis, help);
        free(verb);
    }
    text_trim_end(out, "\n");
    buf_free(&verbs);
}

static int run_completion(int argc, char **argv)
{
    struct error err;
    struct buf verbs = {0};
    write_verbs(&verbs);
    bool ok = complete_run(argv[0], buf_string(&verbs), argc - 2, argv + 2, &err);
    buf_free(&verbs);
    return ok ? STATUS_DONE : cli_fail(&err);
}

static void print_sessions(bool json)
{
    cJSON *list = client_list();
    struct buf out = {0};
    int width = 0;
    const cJSON *session;
    cJSON_ArrayForEach (session, list)
        width = MAX(width, (int)strlen(json_text(session, "name")));
    cJSON_ArrayForEach (session, list) {
        if (json) {
            json_write_line(&out, session);
            continue;
        }
        const char *state = !json_flag(session, "alive")    ? "ended"
                            : json_flag(session, "stopped") ? "stopped"
                            : json_flag(session, "paused")  ? "paused"
                                                            : "running";
        buf_printf(&out, "%-*s  %-7s  %4dx%-4d  ", width, json_text(session, "name"), state,
                   json_integer(session, "cols", 0), json_integer(session, "rows", 0));
        text_add_printable(&out, json_text(session, "command"));
        buf_add_char(&out, '\n');
    }
    buf_flush(&out, stdout);
    buf_free(&out);
    cJSON_Delete(list);
}

/* `run` exits with its command's status, so its own failures use those of timeout(1). */
static int report_failure(const struct verb *verb, const struct error *err)
{
    int status = cli_fail(err);
    return verb->request && request_runs(verb->request) ? STATUS_OWN_FAILURE : status;
}

static int status_of_run(const cJSON *reply)
{
    const char *question = json_text(json_get(reply, "waiting"), "line");
    if (json_get(reply, "linesLeftOut"))
        inform("%d lines are left out; reel-replay --command last has them",
               json_integer(reply, "linesLeftOut", 0));
    else if (json_flag(reply, "truncated"))
        warn("the output is cut at 64 MB; reel-replay --command last has all of it");
    if (question)
        inform("%s%s%s", reply_advice_for_question(reply), *question ? ": " : "", question);
    else if (json_flag(reply, "timedOut"))
        warn(json_flag(reply, "sent")
                 ? "timed out; the command goes on, and wait --command gives the rest"
                 : "timed out before the shell came to a prompt; nothing was sent");
    else if (cJSON_IsNull(json_get(reply, "status")))
        warn("the shell did not tell the status");
    return question || json_flag(reply, "timedOut")
               ? STATUS_TIMED_OUT
               : json_integer(reply, "status", STATUS_OWN_FAILURE);
}

static int count_lines(const char *text)
{
    int count = 0;
    for (; text && (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static int print_reply(const struct verb *verb, const cJSON *reply)
{
    struct buf out = {0};
    if (verb->json)
        json_write_line(&out, reply);
    else if (request_runs(verb->request) && json_text(reply, "output"))
        reply_write_output(reply, &out);
    else if (json_text(reply, "text"))
        buf_add_string(&out, json_text(reply, "text"));
    else if (json_flag(reply, "ok") && verb->op->traits & OP_DESCRIBES)
        verb_write_info(reply, &out);
    buf_flush(&out, stdout);
    buf_free(&out);
    fflush(stdout);

    struct error err;
    if (!reply_check(reply, verb->session, &err))
        return report_failure(verb, &err);
    if (json_text(reply, "castError"))
        warn("the cast of %s ends early: %s", verb->session, json_text(reply, "castError"));
    redact_report(json_integer(reply, "masked", 0));
    if (request_runs(verb->request))
        return status_of_run(reply);
    if (!verb->json && !json_get(reply, "scrollback") &&
        count_lines(json_text(reply, "output")) > json_integer(reply, "rows", 0))
        inform("more lines were printed than the screen shows; --json has them as `output`");
    if (json_text(reply, "reason"))
        inform("%s%s after %d ms", json_text(reply, "reason"),
               json_flag(reply, "password") ? " (password)" : "",
               json_integer(reply, "waitedMs", 0));
    if (cJSON_IsFalse(json_get(reply, "settled")))
        warn(json_flag(reply, "working") ? "the program is still working"
                                         : "the screen did not settle");
    return reply_has_succeeded(reply) ? STATUS_DONE : STATUS_NO_MATCH;
}

static int run_verb(const struct verb *verb)
{
    struct error err;
    if (!verb->session) {
        micros time = request_millis(verb->request, "ms", 0);
        os_poll(NULL, 0, poll_timeout(monotonic_now() + time));
        return STATUS_DONE;
    }
    json_add_text(verb->request, "source", "cli");
    if (verb->op->traits & OP_STREAMS)
        return attach(verb->session, verb->request, &err) ? STATUS_DONE : cli_fail(&err);
    cJSON *reply =
        cred_resolve(verb->request, &err) ? client_ask(verb->session, verb->request, &err) : NULL;
    int status = reply ? print_reply(verb, reply) : report_failure(verb, &err);
    cJSON_Delete(reply);
    return status;
}

/* `list`, and a command line without a verb. */
static bool run_general(int argc, char **argv, struct error *err)
{
    bool json = false;
    struct buf usage = {0};
    struct words operands = {0};
    struct buf details = {0};
    buf_add_string(&usage,
                   "reel-ctl VERB [NAME] [ARG...]\n"
                   "Drives a live session. reel-ctl VERB --help lists the verb's options.\n\n"
                   "Examples:\n"
                   "  reel-ctl run shell 'make test'\n"
                   "  reel-ctl send py '6 * 7' --settle\n\n"
                   "Common verbs:\n");
    write_verb_help(true, &usage);
    buf_add_string(&details, "Other verbs:\n");
    write_verb_help(false, &details);
    const struct option_group groups[] = {{"Options", general_fields, .values = &json}, {0}};
    const struct command_line line = {buf_string(&usage), groups, .common = "",
                                      .details = buf_string(&details)};
    bool ok = cli_parse(&line, argc, argv, &operands, err);
    if (ok && operands.count != 1)
        ok = fail(err, operands.count ? "too many arguments (see --help)"
                                      : "a verb is needed (see --help)");
    if (ok)
        print_sessions(json);
    words_free(&operands);
    buf_free(&usage);
    buf_free(&details);
    return ok;
}

int main(int argc, char **argv)
{
    cli_start("reel-ctl");
    signal(SIGPIPE, SIG_IGN);
    struct error err;
    int at = 1;
    while (at < argc && argv[at][0] == '-')
        at++;
    if (at == argc || strcmp(argv[at], "list") == 0)
        return cli_finish(run_general(argc, argv, &err) ? STATUS_DONE : cli_fail(&err));

    /* Flags before the verb belong to it. */
    char *name = argv[at];
    memmove(argv + 2, argv + 1, (at - 1) * sizeof *argv);
    argv[1] = name;
    if (strcmp(name, "complete") == 0)
        return cli_finish(run_completion(argc, argv));
    for (size_t i = 0; i < COUNT_OF(own_verbs); i++)
        if (strcmp(name, own_verbs[i].name) == 0)
            return cli_finish(own_verbs[i].run(argv[0], argc - 1, argv + 1));

    struct verb verb;
    int status = verb_parse(&verb, argc - 1, argv + 1, cli_parse, &err)
                     ? run_verb(&verb)
                     : report_failure(&verb, &err);
    cJSON_Delete(verb.request);
    return cli_finish(status);
}
