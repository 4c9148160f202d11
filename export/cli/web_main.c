/* reel-web: the store's runs and live sessions, in a browser on this machine. */
#include <poll.h>
#include <signal.h>

#include "export/web/http_server.h"
#include "formats/base/message.h"
#include "formats/cli/options.h"
#include "formats/cli/signals.h"

static const struct option_spec specs[] = {
    {"port", "N", "on 127.0.0.1 (any that is free)", OPTION_INTEGER, 0, 0, 0, UINT16_MAX}, {0}};

static const char usage[] =
    "reel-web [--port N]\n"
    "Serves the store's runs and live sessions to your browser, and prints the address.\n"
    "Example: reel-web --port 8080";

static bool serve(const char *self, int port, struct error *err)
{
    int signals = signals_catch((int[]){SIGINT, SIGTERM, SIGHUP, 0});
    signal(SIGPIPE, SIG_IGN);
    struct http_server server = {.self = self};
    bool ok = http_server_open(&server, port, err);
    if (ok) {
        printf("http://127.0.0.1:%d/%s/\n", server.port, buf_string(&server.token));
        fflush(stdout);
    }
    while (ok && !signals_next())
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, -1);
    http_server_close(&server);
    return ok;
}

int main(int argc, char **argv)
{
    program_name = "reel-web";
    int port = 0;
    struct words operands = {0};
    struct error err;
    const struct option_group groups[] = {{"Options", specs, &port}, {0}};
    bool ok = options_parse(&(struct command_line){usage, groups, false, NULL}, argc, argv,
                            &operands, &err) &&
              (operands.count == 0 || fail(&err, "unexpected argument '%s'", operands.items[0])) &&
              serve(argv[0], port, &err);
    words_free(&operands);
    return flush_results(ok ? STATUS_DONE : error_report(&err));
}
