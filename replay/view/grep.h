/* Words the hits of a search, in one recording after another. */
#ifndef REPLAY_VIEW_GREP_H
#define REPLAY_VIEW_GREP_H

#include "replay/pattern.h"
#include "replay/query/search.h"
#include "replay/view/views.h"

struct grep {
    const struct view_request *request;
    struct search *search;
    struct pattern *highlight; /* NULL without colour */
    const char *run;           /* to put before each hit, or NULL */
    struct buf out;
    size_t limit; /* 0 to print `out` as it fills; else hits are dropped once it is longer */
    bool any_printed;
    uint64_t count; /* of hits in this recording */
};

/* Close it even if this fails. */
bool grep_open(struct grep *grep, const struct view_request *request, struct error *err);

/* If nothing matches, err has STATUS_NO_MATCH. */
bool grep_excerpt(struct grep *grep, struct excerpt *excerpt, struct error *err);

void grep_close(struct grep *grep);

#endif
