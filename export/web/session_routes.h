/*
 * reel-web's routes for live sessions. A page polls them, and each is answered at once: a browser
 * has only six connections for all of its tabs, so none is held.
 */
#ifndef EXPORT_WEB_SESSION_ROUTES_H
#define EXPORT_WEB_SESSION_ROUTES_H

#include "export/web/http_server.h"

void get_sessions(struct http_request *request);
void post_answer(struct http_request *request);

/* Asks for the `info` of the session in the address. The other four come after its reply. */
void ask_session(struct http_request *request, void (*conclude)(struct http_request *request));
void get_live_state(struct http_request *request);
void get_feed(struct http_request *request);
void switch_typing(struct http_request *request);
void send_input(struct http_request *request);

#endif
