/* The HTTP server: who is let in, and which address leads where. */
#ifndef EXPORT_WEB_HTTP_SERVER_H
#define EXPORT_WEB_HTTP_SERVER_H

#include "export/web/http_request.h"

/* Zero it, and set `self`. It must not be moved. */
struct site {
    const char *self;
    struct buf token, page;
    int port;
    struct MHD_Daemon *daemon;
    atomic_bool is_closing;
};

/* With a port of 0, any that is free. Close it even if this fails. */
bool site_open(struct site *site, int port, struct error *err);
void site_close(struct site *site);

#endif
