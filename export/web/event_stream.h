/*
 * One browser's view of a live session, as server-sent events: screen, question, entry, and at last
 * ended or vanished. It asks only when the browser has taken the last, so no session waits for it.
 */
#ifndef EXPORT_WEB_EVENT_STREAM_H
#define EXPORT_WEB_EVENT_STREAM_H

#include "export/web/http_request.h"

/* NULL if no such session is live. */
struct MHD_Response *event_stream_respond(const struct http_request *http_request);

#endif
