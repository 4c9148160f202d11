/* reel-web's HTTP server, in one thread: who is let in, and the life of each request. */
#ifndef EXPORT_WEB_HTTP_SERVER_H
#define EXPORT_WEB_HTTP_SERVER_H

#include <microhttpd.h>

#include "export/web/unrecorded_sessions.h"

enum { MAX_HTTP_CONNECTIONS = 128 };

struct http_server;

struct http_request {
    struct http_server *server;
    struct MHD_Connection *connection;
    const char *method, *path; /* the path is what follows the token and its slash */
    cJSON *body;               /* of a POST; else NULL */

    /* For the handler. A call that it has planned is run, and then `conclude` is called. */
    const char *subject; /* the part of the path that names a run or a session */
    struct rpc_call call;
    void (*conclude)(struct http_request *request);

    struct buf upload;
    struct MHD_Response *response;
    unsigned status;
    bool is_suspended, is_abandoned;
    struct descriptor socket;
    struct http_request *next;
};

/* It must not be moved. */
struct http_server {
    /* Either responds or plans the request's call, and so must `conclude`. */
    void (*handle)(struct http_request *request);
    struct buf token;
    int port;
    struct loop loop;
    struct dispatcher dispatcher;
    struct unrecorded_sessions unrecorded;
    struct MHD_Daemon *daemon;
    struct http_request *requests;
    struct watched_socket {
        struct descriptor descriptor;
        struct pollfd wanted;
    } sockets[MAX_HTTP_CONNECTIONS + 2];
};

/* Set `handle` and `port` first; 0 is any free port. Close the server even if this fails. */
bool http_server_open(struct http_server *server, const char *self, struct error *err);

/* Serves until stop_fd becomes readable. */
void http_server_run(struct http_server *server, int stop_fd);
void http_server_close(struct http_server *server);

/* Takes over the content. */
void http_respond(struct http_request *request, const char *type, struct buf *content);
void http_respond_json(struct http_request *request, const cJSON *value);
void http_refuse(struct http_request *request, unsigned status, const char *why);

/* Of the address's query; or NULL. */
const char *http_parameter(const struct http_request *request, const char *key);

/* Plans the request's call, and takes over the parameters. */
void http_call(struct http_request *request, const char *op, cJSON *params,
               void (*conclude)(struct http_request *request));
void http_respond_with_reply(struct http_request *request);

#endif
