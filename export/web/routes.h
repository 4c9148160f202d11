/*
 * reel-web as a dialect of the dispatcher: each address becomes a call, and its reply a response.
 */
#ifndef EXPORT_WEB_ROUTES_H
#define EXPORT_WEB_ROUTES_H

#include "export/web/http_server.h"

void route_request(struct http_request *request);

#endif
