/* The HTTP server: who is let in, and which address leads where. */
#ifndef EXPORT_WEB_HTTP_SERVER_H
#define EXPORT_WEB_HTTP_SERVER_H

#include "export/web/http_request.h"

/* Zero it, and set `self`. It must not be moved. */
struct http_server {
    const char *self;
    struct buf token, page;
    int port;
    struct MHD_Daemon *daemon;
    atomic_bool is_closing;
};

/* With a port of 0, any that is free. Close it even if this fails. */
bool http_server_open(struct http_server *server, int port, struct error *err);
void http_server_close(struct http_server *server);

#endif
