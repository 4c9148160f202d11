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
};

/* Reads the request and looks at the screen as it is. A NULL term only checks the request. */
bool wait_begin(struct wait *wait, const cJSON *request, struct term *term, struct error *err);

/* For every line that the terminal's watcher is shown. */
void wait_see_line(struct wait *wait, struct line *line);

/* Returns 0 once the wait is over, else when to call again at the latest. */
micros wait_advance(struct wait *wait, struct term *term, const struct activity *activity);

const char *wait_reason_name(enum wait_reason reason);
void wait_free(struct wait *wait);

#endif
