/*
 * Where a run's output has lines that look like errors, so that the search for a cause need not
 * read all of a long one again. A page is a fixed number of printed characters.
 */
#ifndef REPLAY_ANALYSIS_ERROR_PAGES_H
#define REPLAY_ANALYSIS_ERROR_PAGES_H

#include "replay/cause/rule_matcher.h"
#include "replay/term/term.h"

enum { PAGE_CHARS = 1 << 14 };

/* Zeroed is empty. */
struct error_pages {
    struct buf weights; /* a byte for each page: that of its heaviest rule */
    struct rule_matcher *matcher;
    struct line line;
};

static inline int error_pages_weight(const struct error_pages *pages, uint64_t page)
{
    return page < pages->weights.length ? pages->weights.data[page] : 0;
}

void error_pages_raise(struct error_pages *pages, uint64_t page, int weight);

/* Looks at a row that leaves. Returns the weight of its line if it has one, and then sets *page. */
int error_pages_weigh(struct error_pages *pages, const struct term *term, struct departure left,
                      uint64_t *page);

void error_pages_free(struct error_pages *pages);

#endif
