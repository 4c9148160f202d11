/* The addresses about the store's runs. A http request names one by its label, and never by a path.
 */
#ifndef EXPORT_WEB_RUNS_H
#define EXPORT_WEB_RUNS_H

#include "export/web/http_request.h"

enum MHD_Result runs_list(const struct http_request *http_request);
enum MHD_Result runs_search(const struct http_request *http_request);
enum MHD_Result runs_page(const struct http_request *http_request);
enum MHD_Result runs_picture(const struct http_request *http_request);
enum MHD_Result runs_clip(const struct http_request *http_request);

#endif
