/* What happened in the kept parts of a run, masked: all of a page's data but the screens. */
#ifndef EXPORT_HTML_PAGE_REPORT_H
#define EXPORT_HTML_PAGE_REPORT_H

#include "export/html/page_frames.h"

/* Zeroed can be freed. */
struct account {
    cJSON *report;   /* as --info, of the whole run, so only for reading with care */
    bool has_ending; /* the last part reaches the run's end */
    micros start, end;
    cJSON *commands, *events;
    const cJSON *first_error, *last_error; /* NULL unless they are kept */
    struct landmark *landmarks;
    size_t landmark_count;
};

bool account_take(struct account *account, struct excerpt *excerpt, const struct timeline *timeline,
                  struct error *err);
void account_free(struct account *account);

/* The moment that answers "what went wrong?"; else the end. */
micros account_opening(const struct account *account);

bool account_has_failed(const struct account *account);

/* When one of its commands ended, within what is kept. */
micros account_end_of(const struct account *account, const cJSON *command);

#endif
