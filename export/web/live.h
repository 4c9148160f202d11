/* The addresses about live sessions, which a visit names. */
#ifndef EXPORT_WEB_LIVE_H
#define EXPORT_WEB_LIVE_H

#include "export/web/http_request.h"

enum MHD_Result live_list(const struct visit *visit);
enum MHD_Result live_follow(const struct visit *visit);

/* With `question` and `text`. It is refused unless that question is still open. */
enum MHD_Result live_answer(const struct visit *visit);

/* With `on`. It holds for the session's present command only. */
enum MHD_Result live_switch_typing(const struct visit *visit);

/* With `text`, `paste` or `key`. That there was input is logged, and never what it was. */
enum MHD_Result live_input(const struct visit *visit);

#endif
