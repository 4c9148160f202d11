/* One request that has been let in, and the ways to answer it. Each runs on a thread of its own. */
#ifndef EXPORT_WEB_HTTP_REQUEST_H
#define EXPORT_WEB_HTTP_REQUEST_H

#include <microhttpd.h>
#include <stdatomic.h>

#include "formats/json/json.h"

struct http_request {
    struct MHD_Connection *connection;
    const char *subject; /* what follows the route's name and a slash */
    const cJSON *body;   /* of a POST */
    const char *self;    /* this program's argv[0] */
    const atomic_bool *is_closing;
};

/* Of the address's query; NULL if it has none of that name. */
const char *http_request_parameter(const struct http_request *http_request, const char *name);

/* Takes over the response, which may be NULL. */
enum MHD_Result http_request_answer(const struct http_request *http_request, unsigned status,
                                    const char *type, struct MHD_Response *response);

/* Takes over the value. */
enum MHD_Result http_request_answer_json(const struct http_request *http_request, cJSON *value);
enum MHD_Result http_request_refuse(const struct http_request *http_request, unsigned status,
                                    const char *why);

#endif
