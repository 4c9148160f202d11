/* The top of a run's page, which answers without a script: the outcome, and what failed. */
#ifndef EXPORT_HTML_SUMMARY_H
#define EXPORT_HTML_SUMMARY_H

#include "export/html/page_report.h"

/* The Markdown tells the same, for a ticket. */
void summary_write(const struct page_report *report, const char *title, bool opens_on_cause,
                   struct buf *html, struct buf *markdown);

#endif
