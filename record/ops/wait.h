/* The conditions of one wait. */
#ifndef RECORD_OPS_WAIT_H
#define RECORD_OPS_WAIT_H

#include "record/ops/wait_patterns.h"
#include "replay/widgets/tree.h"

/* In the order in which they are named when several hold at once. */
enum wait_reason {
    REASON_FAIL,
    REASON_PATTERN,
    REASON_GONE,
    REASON_CURSOR,
    REASON_STATE,
    REASON_WIDGET,
    REASON_WIDGET_GONE,
    REASON_EXIT,
    REASON_PROMPT,
    REASON_STABLE,
    REASON_IDLE,
    REASON_TIMEOUT,
};

/* What a wait needs to know besides the screen. */
struct activity {
    micros last_output;
    micros prompt_from; /* 0 while the command asks; else when it next might */
    bool alive;
    const char *state;       /* NULL unless one holds for the screen as it is */
    const struct tree *tree; /* likewise */
};

struct screen_wait {
    struct wait_patterns patterns;
    unsigned wanted, met; /* a bit for each reason */
    micros began, deadline, idle, stable;
    struct point cursor;
    const cJSON *states; /* these three are borrowed from the request */
    const char *widget, *gone_widget;
    micros changed_at;
    uint64_t screen_hash;

    /* Once it is over. */
    enum wait_reason reason;
    bool satisfied;
    micros waited;
};

/* Reads the request. Free the wait even if this fails. */
bool wait_read(struct screen_wait *wait, const cJSON *request, struct error *err);

/* The same, and watches the terminal until it is freed. */
bool wait_begin(struct screen_wait *wait, const cJSON *request, struct term *term,
                const struct since_input *since, struct error *err);

/* Returns 0 once the wait is over, else when to call again at the latest. */
micros wait_advance(struct screen_wait *wait, const struct activity *activity);

static inline bool wait_needs_widgets(const struct screen_wait *wait)
{
    return wait->widget || wait->gone_widget;
}

micros wait_timeout(const cJSON *request);
const char *wait_reason_name(enum wait_reason reason);
void wait_free(struct screen_wait *wait);

#endif
