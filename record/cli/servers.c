#include "record/cli/ctl_commands.h"

#include "formats/cli/options.h"
#include "record/rpc/dialects.h"
#include "record/rpc/rpc_server.h"

struct arguments {
    bool stdio;
    const char *socket;
    int framing;
};

#define FIELD(name) .offset = offsetof(struct arguments, name)

static const struct option_spec serve_specs[] = {
    {"stdio", NULL, "one client, on stdin and stdout", OPTION_FLAG, FIELD(stdio)},
    {"socket", "PATH", "any of your clients, on a Unix socket", OPTION_TEXT, FIELD(socket)},
    {"framing", FRAMINGS, "a message a line (default), or Content-Length headers", OPTION_CHOICE,
     FIELD(framing)},
    {0}};

/* Released hosts may give it, and it changes nothing. */
static const struct option_spec mcp_specs[] = {
    {"json", NULL, "as it always is", OPTION_FLAG, FIELD(stdio)}, {0}};

bool servers_run(const char *self, int argc, char **argv, struct error *err)
{
    bool is_mcp = strcmp(argv[0], "mcp") == 0;
    struct arguments args = {0};
    struct words operands = {0};
    const struct option_group groups[] = {{"Options", is_mcp ? mcp_specs : serve_specs, &args},
                                          {0}};
    const char *usage = is_mcp
                            ? "reel-ctl mcp\nServes the Model Context Protocol on stdin and stdout."
                            : "reel-ctl serve --stdio|--socket PATH [OPTIONS]\nServes every "
                              "session's operations as JSON-RPC 2.0.";
    bool ok = options_parse(&(struct command_line){usage, groups, false, NULL}, argc, argv,
                            &operands, err) &&
              (operands.count == 0 || fail(err, "too many arguments (see --help)")) &&
              (is_mcp || args.stdio == (args.socket == NULL) ||
               fail(err, "serve needs either --stdio or --socket PATH"));
    words_free(&operands);
    return ok && serve(&(struct serve_plan){is_mcp ? &mcp_dialect : &session_dialect, args.framing,
                                            args.socket, self},
                       err);
}
