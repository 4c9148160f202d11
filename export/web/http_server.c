#include "export/web/http_server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <nettle/memops.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/html/page.h"
#include "export/web/live.h"
#include "export/web/runs.h"
#include "formats/base/text.h"
#include "formats/cli/signals.h"
#include "formats/os/linked_file.h"

enum { MAX_CONNECTIONS = 128, IDLE_SECONDS = 120, LARGEST_BODY = 1000000 };

extern const char store_css[], live_js[], store_js[];
LINK_FILE(store_css, "export/web/store.css");
LINK_FILE(live_js, "export/web/live.js");
LINK_FILE(store_js, "export/web/store.js");

static const struct route {
    const char *method, *name;
    enum MHD_Result (*answer)(const struct http_request *http_request);
} routes[] = {
    {"GET", "runs", runs_list},
    {"GET", "search", runs_search},
    {"GET", "run", runs_page},
    {"GET", "picture", runs_picture},
    {"GET", "clip", runs_clip},
    {"GET", "sessions", live_list},
    {"GET", "live", live_follow},
    {"POST", "answer", live_answer},
    {"POST", "typing", live_switch_typing},
    {"POST", "input", live_input},
};

static void write_page(struct buf *page)
{
    struct buf css = {0};
    struct buf script = {0};
    page_add_css(&css);
    buf_add_string(&css, store_css);
    page_add_scripts(&script);
    buf_printf(&script, "%s%sopenStore(document.currentScript.parentElement);\n", live_js,
               store_js);
    page_write_head("ttyreel", &css, &script, true, page);
    buf_printf(page,
               "<body>\n<div class=\"ttyreel tr-page\">\n<noscript>This page needs "
               "JavaScript.</noscript>\n<script>%s</script>\n</div>\n</body>\n</html>\n",
               buf_string(&script));
    buf_free(&css);
    buf_free(&script);
}

static bool is_our_host(const struct http_server *server, const char *host)
{
    const char *name_end = text_after(host, "127.0.0.1") ? text_after(host, "127.0.0.1")
                                                         : text_after(host, "localhost");
    int64_t port = 80;
    const char *end =
        name_end && *name_end ? scan_count(text_after(name_end, ":"), &port) : name_end;
    return end && !*end && port == server->port;
}

/* Host keeps out a site whose name was pointed here, and Origin any other that calls. */
static bool is_from_our_page(const struct http_server *server, struct MHD_Connection *connection)
{
    const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    return is_our_host(server, MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host")) &&
           (!origin || is_our_host(server, text_after(origin, "http://")));
}

/* What follows the token and its slash, or NULL. */
static const char *path_after_token(const struct http_server *server, const char *url)
{
    size_t length = server->token.length;
    bool has_token = strlen(url) > length + 1 && memeql_sec(url + 1, server->token.data, length);
    return has_token ? text_after(url + 1 + length, "/") : NULL;
}

static enum MHD_Result route(struct http_server *server, struct http_request *http_request,
                             const char *method, const char *path)
{
    if (!*path)
        return http_request_answer(http_request, MHD_HTTP_OK, "text/html; charset=utf-8",
                                   MHD_create_response_from_buffer(server->page.length,
                                                                   server->page.data,
                                                                   MHD_RESPMEM_PERSISTENT));
    for (const struct route *way = routes; way < routes + COUNT_OF(routes); way++) {
        const char *rest = text_after(path, way->name);
        if (!rest || (*rest && *rest != '/') || strcmp(method, way->method) != 0)
            continue;
        http_request->subject = rest + (*rest == '/');
        return way->answer(http_request);
    }
    return http_request_refuse(http_request, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
}

/* It is called for the headers, for each piece of a body, and once more at its end. */
static enum MHD_Result serve(void *user, struct MHD_Connection *connection, const char *url,
                             const char *method, const char *version, const char *piece,
                             size_t *piece_length, void **state)
{
    (void)version;
    struct http_server *server = user;
    struct http_request http_request = {connection, .self = server->self,
                                        .is_closing = &server->is_closing};
    const char *path = path_after_token(server, url);
    if (!path || !is_from_our_page(server, connection))
        return http_request_refuse(&http_request, MHD_HTTP_FORBIDDEN,
                                   "Open the address that reel-web printed, with its token.\n");
    struct buf *body = *state;
    if (!body) {
        *state = mem_alloc(1, sizeof *body);
        return MHD_YES;
    }
    if (*piece_length > 0) {
        buf_add(body, piece, *piece_length);
        *piece_length = 0;
        return body->length <= LARGEST_BODY ? MHD_YES : MHD_NO;
    }
    cJSON *value =
        json_has_nul(buf_string(body), body->length) ? NULL : json_parse(body->data, body->length);
    http_request.body = value;
    enum MHD_Result result = route(server, &http_request, method, path);
    cJSON_Delete(value);
    return result;
}

static void forget(void *user, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why)
{
    (void)user, (void)connection, (void)why;
    if (*state)
        buf_free(*state);
    free(*state);
    *state = NULL;
}

static int listen_on_loopback(int *port, struct error *err)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0) {
        fd_make_pollable(fd);
        *port = ntohs(address.sin_port);
        return fd;
    }
    error_set(err, STATUS_ERROR, "cannot listen on 127.0.0.1:%d: %s", *port, strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

bool http_server_open(struct http_server *server, int port, struct error *err)
{
    server->port = port;
    int fd = text_add_token(&server->token, err) ? listen_on_loopback(&server->port, err) : -1;
    if (fd < 0)
        return false;
    write_page(&server->page);
    server->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        serve, server, MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    return server->daemon || fail(err, "libmicrohttpd could not start");
}

void http_server_close(struct http_server *server)
{
    server->is_closing = true;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    buf_free(&server->token);
    buf_free(&server->page);
}
