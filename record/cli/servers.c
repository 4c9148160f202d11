/* reel-ctl serve and reel-ctl mcp. */
#include <signal.h>

#include "formats/cli/cli.h"
#include "formats/cli/signals.h"
#include "record/cli/ctl_commands.h"
#include "record/rpc/dialects.h"
#include "record/rpc/rpc_server.h"

struct arguments {
    bool stdio;
    const char *socket;
    int framing;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct field serve_fields[] = {
    {"stdio", NULL, "one client, on stdin and stdout", FIELD_FLAG, FIELD(stdio)},
    {"socket", "PATH", "any of your clients, on a Unix socket", FIELD_TEXT, FIELD(socket)},
    {"framing", FRAMINGS, "a message a line (default), or Content-Length headers", FIELD_CHOICE,
     FIELD(framing)},
    {0}};

static int run_server(struct serve_plan plan)
{
    struct error err;
    plan.stop_fd = signals_catch((int[]){SIGINT, SIGTERM, SIGHUP, 0});
    return serve(&plan, &err) ? STATUS_DONE : cli_fail(&err);
}

int serve_main(const char *self, int argc, char **argv)
{
    static const char usage[] = "reel-ctl serve --stdio|--socket PATH [OPTIONS]\n"
                                "Serves every session's operations as JSON-RPC 2.0.";
    struct arguments args = {0};
    struct error err;
    bool ok = cli_parse_options(usage, serve_fields, &args, argc, argv, &err) &&
              (args.stdio == (args.socket == NULL) ||
               fail(&err, "serve needs either --stdio or --socket PATH"));
    return ok ? run_server(
                    (struct serve_plan){&session_dialect, args.framing, args.socket, .self = self})
              : cli_fail(&err);
}

int mcp_main(const char *self, int argc, char **argv)
{
    static const char usage[] =
        "reel-ctl mcp\nServes the Model Context Protocol on stdin and stdout.";
    struct error err;
    return cli_parse_options(usage, (struct field[]){{0}}, NULL, argc, argv, &err)
               ? run_server((struct serve_plan){&mcp_dialect, .self = self})
               : cli_fail(&err);
}
