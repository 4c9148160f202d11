/* One request that has been let in, and the ways to answer it. Each runs on a thread of its own. */
#ifndef EXPORT_WEB_HTTP_REQUEST_H
#define EXPORT_WEB_HTTP_REQUEST_H

#include <microhttpd.h>
#include <stdatomic.h>

#include "formats/json/json.h"

struct visit {
    struct MHD_Connection *connection;
    const char *subject; /* what follows the route's name and a slash */
    const cJSON *body;   /* of a POST */
    const char *self;    /* this program's argv[0] */
    const atomic_bool *is_closing;
};

/* Of the address's query; NULL if it has none of that name. */
const char *visit_parameter(const struct visit *visit, const char *name);

/* Takes over the response, which may be NULL. */
enum MHD_Result visit_answer(const struct visit *visit, unsigned status, const char *type,
                             struct MHD_Response *response);

/* Takes over the value. */
enum MHD_Result visit_answer_json(const struct visit *visit, cJSON *value);
enum MHD_Result visit_refuse(const struct visit *visit, unsigned status, const char *why);

#endif
