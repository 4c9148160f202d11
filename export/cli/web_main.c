/* reel-web: the store's runs and live sessions, in a browser on this machine. */
#include <signal.h>

#include "export/web/routes.h"
#include "formats/cli/cli.h"
#include "formats/cli/signals.h"

static const struct field fields[] = {
    {"port", "N", "on 127.0.0.1 (any that is free)", FIELD_INTEGER, .high = UINT16_MAX}, {0}};

static const char usage[] =
    "reel-web [--port N]\n"
    "Shows your runs and live sessions in a browser, and prints the address.\n"
    "\n"
    "Examples:\n"
    "  reel-web\n"
    "  reel-web --port 8080";

int main(int argc, char **argv)
{
    cli_start("reel-web");
    static struct http_server server = {.handle = route_request};
    struct error err;
    if (!cli_parse_options(usage, fields, &server.port, argc, argv, &err))
        return cli_fail(&err);
    int signals = signals_catch((int[]){SIGINT, SIGTERM, SIGHUP, 0});
    signal(SIGPIPE, SIG_IGN);
    bool ok = http_server_open(&server, argv[0], &err);
    if (ok) {
        printf("http://127.0.0.1:%d/%s/\n", server.port, buf_string(&server.token));
        fflush(stdout);
        http_server_run(&server, signals);
    }
    http_server_close(&server);
    return cli_finish(ok ? STATUS_DONE : cli_fail(&err));
}
