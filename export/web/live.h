/* The addresses about live sessions, which a http request names. */
#ifndef EXPORT_WEB_LIVE_H
#define EXPORT_WEB_LIVE_H

#include "export/web/http_request.h"

enum MHD_Result live_list(const struct http_request *http_request);
enum MHD_Result live_follow(const struct http_request *http_request);

/* With `question` and `text`. It is refused unless that question is still open. */
enum MHD_Result live_answer(const struct http_request *http_request);

/* With `on`. It holds for the session's present command only. */
enum MHD_Result live_switch_typing(const struct http_request *http_request);

/* With `text`, `paste` or `key`. That there was input is logged, and never what it was. */
enum MHD_Result live_input(const struct http_request *http_request);

#endif
