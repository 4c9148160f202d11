#include "export/web/http_request.h"

const char *http_request_parameter(const struct http_request *http_request, const char *name)
{
    return MHD_lookup_connection_value(http_request->connection, MHD_GET_ARGUMENT_KIND, name);
}

enum MHD_Result http_request_answer(const struct http_request *http_request, unsigned status,
                                    const char *type, struct MHD_Response *response)
{
    /* The address holds the token, so no other site may learn it, or show the page in a
     * frame. */
    static const char *const headers[][2] = {{"Cache-Control", "no-store"},
                                             {"Referrer-Policy", "same-origin"},
                                             {"X-Content-Type-Options", "nosniff"},
                                             {"Content-Security-Policy", "frame-ancestors 'none'"},
                                             {"Cross-Origin-Resource-Policy", "same-origin"}};
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = MHD_queue_response(http_request->connection, status, response);
    MHD_destroy_response(response);
    return result;
}

enum MHD_Result http_request_answer_json(const struct http_request *http_request, cJSON *value)
{
    struct buf text = {0};
    json_write_line(&text, value);
    cJSON_Delete(value);
    return http_request_answer(
        http_request, MHD_HTTP_OK, "application/json",
        MHD_create_response_from_buffer(text.length, text.data, MHD_RESPMEM_MUST_FREE));
}

enum MHD_Result http_request_refuse(const struct http_request *http_request, unsigned status,
                                    const char *why)
{
    return http_request_answer(
        http_request, status, "text/plain; charset=utf-8",
        MHD_create_response_from_buffer(strlen(why), (char *)why, MHD_RESPMEM_MUST_COPY));
}
