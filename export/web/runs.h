/* The addresses about the store's runs. A visit names one by its label, and never by a path. */
#ifndef EXPORT_WEB_RUNS_H
#define EXPORT_WEB_RUNS_H

#include "export/web/http_request.h"

enum MHD_Result runs_list(const struct visit *visit);
enum MHD_Result runs_search(const struct visit *visit);
enum MHD_Result runs_page(const struct visit *visit);
enum MHD_Result runs_picture(const struct visit *visit);
enum MHD_Result runs_clip(const struct visit *visit);

#endif
