/* The conditions of one wait. Output and a deadline drive it; nothing is polled. */
#ifndef RECORD_OPS_WAIT_H
#define RECORD_OPS_WAIT_H

#include "formats/json/json.h"
#include "replay/pattern.h"
#include "replay/term/term.h"

/* In the order in which they are named when several hold at once. */
enum wait_reason {
    REASON_PATTERN,
    REASON_GONE,
    REASON_EXIT,
    REASON_PROMPT,
    REASON_STABLE,
    REASON_IDLE,
    REASON_TIMEOUT,
};

/* What a wait needs to know besides the screen. */
struct activity {
    micros last_output, last_input;
    bool alive;
    bool input_unread, password_prompt, reads_lines; /* looked at only if it wants a prompt */
};

struct wait {
    struct term *term;
    struct observer observer;
    unsigned wanted, met; /* a bit for each reason */
    bool all, only_new;
    struct pattern *pattern, *gone;
    uint32_t writes_before;
    micros began, deadline, idle, stable;
    micros changed_at;
    uint64_t screen_hash;

    /* Once it is over. */
    enum wait_reason reason;
    bool satisfied;
    micros waited;
};

/* Reads the request, and watches the terminal until it is freed. A NULL term only checks. */
bool wait_begin(struct wait *wait, const cJSON *request, struct term *term, struct error *err);

/* Returns 0 once the wait is over, else when to call again at the latest. */
micros wait_advance(struct wait *wait, const struct activity *activity);

/* Fails if a pattern gave up. */
bool wait_check(const struct wait *wait, struct error *err);

micros wait_timeout(const cJSON *request);
const char *wait_reason_name(enum wait_reason reason);
void wait_free(struct wait *wait);

#endif
