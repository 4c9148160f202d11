/* What happened in the kept parts of a run, masked: all of a page's data but the screens. */
#ifndef EXPORT_HTML_PAGE_REPORT_H
#define EXPORT_HTML_PAGE_REPORT_H

#include "export/html/page_frames.h"

/* Zeroed can be freed. */
struct page_report {
    cJSON *info;     /* as --info; it covers the whole run, also the parts that were cut */
    bool has_ending; /* the last part reaches the run's end */
    micros start, end;
    cJSON *commands, *events;
    cJSON *causes; /* as --why has them, with only the lines that are kept */
    char *good;    /* names the run that they were compared with; or NULL */
    struct output_bound *bounds;
    size_t bound_count;
};

bool page_report_read(struct page_report *report, struct excerpt *excerpt,
                      const struct timeline *timeline, const char *good, struct error *err);
void page_report_free(struct page_report *report);

/* For a page that does not open on a cause: the end of the last failure, or of the run. */
micros page_report_opening(const struct page_report *report);

bool page_report_has_failed(const struct page_report *report);

/* When one of its commands ended, within what is kept. */
micros page_report_end_of(const struct page_report *report, const cJSON *command);

#endif
