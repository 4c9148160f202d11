/* The patterns of a wait: those that must appear, those that fail it, and those that must go. */
#ifndef RECORD_OPS_WAIT_PATTERNS_H
#define RECORD_OPS_WAIT_PATTERNS_H

#include "formats/json/json.h"
#include "record/session/since_input.h"
#include "replay/pattern.h"

enum purpose { FAILS_WAIT, MUST_APPEAR, MUST_DISAPPEAR };

struct wait_pattern {
    enum purpose purpose;
    const char *source; /* borrowed from the request */
    struct pattern *pattern;
    bool was_seen;
};

struct wait_patterns {
    struct wait_pattern *items;
    size_t count, capacity;
    bool wants_all, only_new;
    uint32_t chars_before;
    struct term *term;
    struct observer observer;
    const struct since_input *since; /* NULL if input makes no difference */
    uint64_t place;

    /* The latest pattern to be seen, or the one that failed the wait. */
    const struct wait_pattern *matched;
    struct buf line;
    struct span *spans; /* the match, and then each group; a start of SIZE_MAX if it took no part */
    size_t span_count;
};

/* Free it even if this fails. */
bool wait_patterns_read(struct wait_patterns *patterns, const cJSON *request, struct error *err);

/* Looks at what there is, and watches the terminal until it is freed. `since` may be NULL. */
void wait_patterns_start(struct wait_patterns *patterns, struct term *term,
                         const struct since_input *since);

bool wait_patterns_has(const struct wait_patterns *patterns, enum purpose purpose);

/* Whether any pattern of that purpose has come or gone; all of them, if it wants all. */
bool wait_patterns_holds(struct wait_patterns *patterns, enum purpose purpose);

/* Fails if a pattern gave up. */
bool wait_patterns_check(const struct wait_patterns *patterns, struct error *err);

void wait_patterns_free(struct wait_patterns *patterns);

#endif
