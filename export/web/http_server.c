#include "export/web/http_server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <nettle/memops.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/base/text.h"

enum { IDLE_SECONDS = 120, LARGEST_BODY = 1000000 };

static void set_response(struct http_request *request, unsigned status, const char *type,
                         struct MHD_Response *response)
{
    /* The address holds the token, so no other site may learn it, or show the page in a frame. */
    static const char *const headers[][2] = {{"Cache-Control", "no-store"},
                                             {"Referrer-Policy", "same-origin"},
                                             {"X-Content-Type-Options", "nosniff"},
                                             {"Content-Security-Policy", "frame-ancestors 'none'"},
                                             {"Cross-Origin-Resource-Policy", "same-origin"}};
    request->response = mem_checked(response);
    request->status = status;
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
}

void http_respond(struct http_request *request, const char *type, struct buf *content)
{
    set_response(request, MHD_HTTP_OK, type,
                 MHD_create_response_from_buffer(content->length, buf_string(content),
                                                 MHD_RESPMEM_MUST_FREE));
    *content = (struct buf){0};
}

void http_respond_json(struct http_request *request, const cJSON *value)
{
    struct buf text = {0};
    json_write_line(&text, value);
    http_respond(request, "application/json", &text);
}

void http_refuse(struct http_request *request, unsigned status, const char *why)
{
    set_response(request, status, "text/plain; charset=utf-8",
                 MHD_create_response_from_buffer(strlen(why), (char *)why, MHD_RESPMEM_MUST_COPY));
}

void http_call(struct http_request *request, const char *op, cJSON *params,
               void (*conclude)(struct http_request *request))
{
    struct error err;
    rpc_call_free(&request->call, &request->server->dispatcher);
    request->conclude = conclude;
    if (!rpc_call_plan(&request->call, op_named(op), params, "web", &err))
        http_refuse(request, MHD_HTTP_BAD_REQUEST, err.message);
    cJSON_Delete(params);
}

void http_respond_with_reply(struct http_request *request)
{
    const cJSON *reply = request->call.reply;
    if (json_flag(reply, "ok"))
        http_respond_json(request, reply);
    else
        http_refuse(request, request->call.op->begin ? MHD_HTTP_CONFLICT : MHD_HTTP_BAD_REQUEST,
                    json_text(reply, "error"));
}

const char *http_parameter(const struct http_request *request, const char *key)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, key);
}

static struct pollfd poll_request(void *user)
{
    const struct http_request *request = user;
    return (struct pollfd){
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        POLLIN, 0};
}

/* libmicrohttpd does not watch a suspended connection, so it would not see the browser leave. */
static void check_hangup(void *user, struct pollfd result)
{
    struct http_request *request = user;
    request->is_abandoned = recv(result.fd, &(char){0}, 1, MSG_PEEK) <= 0;
    loop_remove(&request->server->loop, &request->socket);
}

static void suspend(struct http_request *request)
{
    MHD_suspend_connection(request->connection);
    request->is_suspended = true;
    request->socket = (struct descriptor){poll_request, check_hangup, request};
    loop_add_descriptor(&request->server->loop, &request->socket);
}

static void resume(struct http_request *request)
{
    loop_remove(&request->server->loop, &request->socket);
    request->is_suspended = false;
    MHD_resume_connection(request->connection);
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

/* Checking Host stops DNS rebinding, and checking Origin stops requests from other sites. */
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

/* It is called for the headers, for each piece of a body, at its end, and after a suspension. */
static enum MHD_Result serve_request(void *user, struct MHD_Connection *connection, const char *url,
                                     const char *method, const char *version, const char *piece,
                                     size_t *piece_length, void **state)
{
    (void)version;
    struct http_server *server = user;
    struct http_request *request = *state;
    if (!request) {
        request = *state = mem_alloc(1, sizeof *request);
        *request = (struct http_request){server, connection, method, path_after_token(server, url),
                                         .next = server->requests};
        server->requests = request;
        if (request->path && is_from_our_page(server, connection))
            return MHD_YES;
        http_refuse(request, MHD_HTTP_FORBIDDEN,
                    "Open the address that reel-web printed, with its token.\n");
    }
    struct buf *upload = &request->upload;
    if (*piece_length > 0 && !request->response) {
        buf_add(upload, piece, *piece_length);
        *piece_length = 0;
        return upload->length <= LARGEST_BODY ? MHD_YES : MHD_NO;
    }
    if (request->is_abandoned)
        return MHD_NO;
    if (!request->response) {
        if (!json_has_nul(buf_string(upload), upload->length))
            request->body = json_parse(upload->data, upload->length);
        server->handle(request);
    }
    if (request->response)
        return MHD_queue_response(connection, request->status, request->response);
    suspend(request);
    return MHD_YES;
}

/* This also cancels its job. */
static void end_request(void *user, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode why)
{
    (void)connection, (void)why;
    struct http_server *server = user;
    struct http_request *request = *state;
    if (!request)
        return;
    struct http_request **link = &server->requests;
    while (*link != request)
        link = &(*link)->next;
    *link = request->next;
    rpc_call_free(&request->call, &server->dispatcher);
    if (request->response)
        MHD_destroy_response(request->response);
    cJSON_Delete(request->body);
    buf_free(&request->upload);
    free(request);
    *state = NULL;
}

/* Returns when to call again at the latest. */
static micros advance_request(struct http_request *request)
{
    struct dispatcher *dispatcher = &request->server->dispatcher;
    micros due = NEVER;
    while (request->call.op && !request->response) {
        due = rpc_call_advance(&request->call, dispatcher);
        if (!request->call.reply)
            break;
        request->conclude(request);
    }
    if (request->response)
        rpc_call_free(&request->call, dispatcher);
    if (!request->is_suspended || !(request->response || request->is_abandoned))
        return due;
    resume(request);
    return 0;
}

static struct pollfd poll_watched(void *user)
{
    return ((const struct watched_socket *)user)->wanted;
}

/* Makes our loop wait for what libmicrohttpd waits for. Returns when that has to run again. */
static micros watch_sockets(struct http_server *server)
{
    fd_set sets[3];
    MHD_socket highest = -1;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        FD_ZERO(&sets[i]);
    MHD_get_fdset(server->daemon, &sets[0], &sets[1], &sets[2], &highest);
    struct watched_socket *watched = server->sockets;
    const struct watched_socket *end = watched + COUNT_OF(server->sockets);
    for (int fd = 0; fd <= highest && watched < end; fd++) {
        int events = (FD_ISSET(fd, &sets[0]) ? POLLIN : 0) | (FD_ISSET(fd, &sets[1]) ? POLLOUT : 0);
        if (events)
            watched++->wanted = (struct pollfd){fd, (short)events, 0};
    }
    for (; watched < end; watched++)
        watched->wanted.fd = -1;
    MHD_UNSIGNED_LONG_LONG millis;
    return MHD_get_timeout(server->daemon, &millis) == MHD_YES
               ? monotonic_now() + (micros)millis * MILLISECOND
               : NEVER;
}

static micros advance(void *user)
{
    struct http_server *server = user;
    MHD_run(server->daemon);
    micros next = NEVER;
    for (struct http_request *request = server->requests; request; request = request->next) {
        micros due = advance_request(request);
        next = MIN(next, due);
    }
    micros watching = unrecorded_sessions_advance(&server->unrecorded, &server->dispatcher);
    next = MIN(next, watching);
    micros due = watch_sockets(server);
    return MIN(next, due);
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

bool http_server_open(struct http_server *server, const char *self, struct error *err)
{
    dispatcher_open(&server->dispatcher, &server->loop, self);
    int fd = text_add_token(&server->token, err) ? listen_on_loopback(&server->port, err) : -1;
    if (fd < 0)
        return false;
    server->daemon = MHD_start_daemon(
        MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, serve_request, server, MHD_OPTION_LISTEN_SOCKET,
        fd, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_HTTP_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED,
        end_request, server, MHD_OPTION_END);
    return server->daemon || fail(err, "libmicrohttpd could not start");
}

void http_server_run(struct http_server *server, int stop_fd)
{
    struct loop_hook hook = {STAGE_ACT, advance, server};
    loop_add_hook(&server->loop, &hook);
    for (size_t i = 0; i < COUNT_OF(server->sockets); i++) {
        struct watched_socket *watched = &server->sockets[i];
        watched->descriptor = (struct descriptor){poll_watched, NULL, watched};
        loop_add_descriptor(&server->loop, &watched->descriptor);
    }
    loop_run_until_readable(&server->loop, stop_fd);
    loop_remove(&server->loop, &hook);
}

void http_server_close(struct http_server *server)
{
    /* libmicrohttpd cannot stop while a connection is suspended. */
    for (struct http_request *request = server->requests; request; request = request->next) {
        request->is_abandoned = true;
        if (request->is_suspended)
            resume(request);
    }
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    unrecorded_sessions_free(&server->unrecorded, &server->dispatcher);
    dispatcher_close(&server->dispatcher);
    loop_free(&server->loop);
    buf_free(&server->token);
}
