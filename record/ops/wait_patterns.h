/* The patterns of a wait: those that it is for, those that fail it, and those that must go. */
#ifndef RECORD_OPS_WAIT_PATTERNS_H
#define RECORD_OPS_WAIT_PATTERNS_H

#include "formats/json/json.h"
#include "record/session/since_input.h"
#include "replay/pattern.h"

enum purpose { SOUGHT_TO_FAIL, SOUGHT_TO_COME, SOUGHT_TO_GO };

struct sought {
    enum purpose purpose;
    const char *source; /* borrowed from the request */
    struct pattern *pattern;
    bool was_seen;
};

struct lookout {
    struct sought *items;
    size_t count, capacity;
    bool wants_all, only_new;
    uint32_t writes_before;
    struct term *term;
    struct observer observer;
    const struct since_input *since; /* NULL if input makes no difference */
    uint64_t place;

    /* The latest pattern to be seen, or the one that failed the wait. */
    const struct sought *matched;
    struct buf line;
    struct span *spans; /* the match, and then each group; a start of SIZE_MAX if it took no part */
    size_t span_count;
};

/* Free it even if this fails. */
bool lookout_read(struct lookout *lookout, const cJSON *request, struct error *err);

/* Looks at what there is, and watches the terminal until it is freed. `since` may be NULL. */
void lookout_start(struct lookout *lookout, struct term *term, const struct since_input *since);

bool lookout_has(const struct lookout *lookout, enum purpose purpose);

/* Whether any pattern of that purpose has come or gone; all of them, if it wants all. */
bool lookout_holds(struct lookout *lookout, enum purpose purpose);

/* Fails if a pattern gave up. */
bool lookout_check(const struct lookout *lookout, struct error *err);

void lookout_free(struct lookout *lookout);

#endif
