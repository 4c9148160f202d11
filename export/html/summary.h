/* The top of a run's page, which answers without a script: the outcome, and what failed. */
#ifndef EXPORT_HTML_SUMMARY_H
#define EXPORT_HTML_SUMMARY_H

#include "export/html/page_report.h"

void summary_write(const struct page_report *report, const char *title, struct buf *out);

#endif
