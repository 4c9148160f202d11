#include "record/ops/wait.h"

#include "formats/base/text.h"
#include "record/ops/task.h"
#include "replay/widgets/selector.h"

#define DEFAULT_IDLE (2 * SECOND)
#define DEFAULT_TIMEOUT (60 * SECOND)

const char *wait_reason_name(enum wait_reason reason)
{
    static const char *const names[] = {"fail",   "pattern", "gone",        "cursor",
                                        "state",  "widget",  "widget-gone", "exit",
                                        "prompt", "stable",  "idle",        "timeout"};
    return names[reason];
}

static bool wants(const struct screen_wait *wait, enum wait_reason reason)
{
    return wait->wanted >> reason & 1;
}

micros wait_timeout(const cJSON *request)
{
    return request_millis(request, "timeoutMs", DEFAULT_TIMEOUT);
}

static bool parse_cell(const char *text, struct point *cell, struct error *err)
{
    int64_t x;
    int64_t y;
    const char *rest = scan_pair(text, ",", &x, &y);
    if (!rest || *rest || x >= MAX_SCREEN_SIDE || y >= MAX_SCREEN_SIDE)
        return fail(err, "invalid cursor '%s': expected X,Y, each from 0 to %d", text,
                    MAX_SCREEN_SIDE - 1);
    *cell = (struct point){(int)x, (int)y};
    return true;
}

bool wait_read(struct screen_wait *wait, const cJSON *request, struct error *err)
{
    micros now = monotonic_now();
    *wait = (struct screen_wait){
        .began = now,
        .changed_at = now,
        .deadline = now + wait_timeout(request),
        .idle = request_millis(request, "idleMs", -1),
        .stable = request_millis(request, "stableMs", -1),
        .states = cJSON_IsNull(json_get(request, "state")) ? NULL : json_get(request, "state"),
        .widget = json_text(request, "widget"),
        .gone_widget = json_text(request, "widgetGone"),
    };
    const char *cursor = json_text(request, "cursor");
    if (!wait_patterns_read(&wait->patterns, request, err) ||
        (cursor && !parse_cell(cursor, &wait->cursor, err)) ||
        (wait->widget && !selector_check(wait->widget, err)) ||
        (wait->gone_widget && !selector_check(wait->gone_widget, err)))
        return false;
    wait->wanted = wait_patterns_has(&wait->patterns, MUST_APPEAR) << REASON_PATTERN |
                   wait_patterns_has(&wait->patterns, MUST_DISAPPEAR) << REASON_GONE |
                   (cursor != NULL) << REASON_CURSOR | (wait->states != NULL) << REASON_STATE |
                   (wait->widget != NULL) << REASON_WIDGET |
                   (wait->gone_widget != NULL) << REASON_WIDGET_GONE |
                   json_flag(request, "exit") << REASON_EXIT |
                   json_flag(request, "prompt") << REASON_PROMPT |
                   (wait->stable >= 0) << REASON_STABLE | (wait->idle >= 0) << REASON_IDLE;
    bool is_for_command = json_flag(request, "command");
    if (is_for_command && (wait->wanted || wait->patterns.count > 0))
        return fail(err, "a wait for the command takes no other condition");
    /* Only a session that has ended comes here with it, and that has ended its command too. */
    wait->wanted |= is_for_command << REASON_EXIT;
    if (!wait->wanted) {
        wait->wanted = 1U << REASON_IDLE;
        wait->idle = DEFAULT_IDLE;
    }
    return true;
}

bool wait_begin(struct screen_wait *wait, const cJSON *request, struct term *term,
                const struct since_input *since, struct error *err)
{
    if (!wait_read(wait, request, err))
        return false;
    wait_patterns_start(&wait->patterns, term, json_flag(request, "sinceInput") ? since : NULL);
    return true;
}

static bool is_among_states(const cJSON *states, const char *state)
{
    for (const cJSON *item = cJSON_IsArray(states) ? states->child : states; item && state;
         item = item == states ? NULL : item->next)
        if (strcmp(item->valuestring, state) == 0)
            return true;
    return false;
}

/* When each condition holds if nothing more happens: 0 if already, NEVER if not by waiting. */
static micros holds_from(struct screen_wait *wait, enum wait_reason reason,
                         const struct activity *activity, micros now)
{
    const struct screen *screen = term_screen(wait->patterns.term);
    const struct since_input *since = wait->patterns.since;
    if (reason >= REASON_STABLE && since && since->has_input && since->lines.length == 0)
        return NEVER;
    switch (reason) {
    case REASON_PATTERN:
        return wait_patterns_holds(&wait->patterns, MUST_APPEAR) ? 0 : NEVER;
    case REASON_GONE:
        return wait_patterns_holds(&wait->patterns, MUST_DISAPPEAR) ? 0 : NEVER;
    case REASON_CURSOR:
        return screen->cursor.x == wait->cursor.x && screen->cursor.y == wait->cursor.y ? 0 : NEVER;
    case REASON_STATE:
        return is_among_states(wait->states, activity->state) ? 0 : NEVER;
    case REASON_WIDGET:
        return activity->tree && selector_finds_any(activity->tree, wait->widget) ? 0 : NEVER;
    case REASON_WIDGET_GONE:
        return activity->tree && !selector_finds_any(activity->tree, wait->gone_widget) ? 0 : NEVER;
    case REASON_EXIT:
        return activity->alive ? NEVER : 0;
    case REASON_PROMPT:
        return activity->prompt_from ? MAX(activity->prompt_from, now + 1) : 0;
    case REASON_STABLE: {
        uint64_t hash = grid_hash(screen->grid);
        if (hash != wait->screen_hash)
            wait->changed_at = now;
        wait->screen_hash = hash;
        return wait->changed_at + wait->stable;
    }
    default:
        return MAX(wait->began, activity->last_output) + wait->idle;
    }
}

micros wait_advance(struct screen_wait *wait, const struct activity *activity)
{
    micros now = monotonic_now();
    micros next = wait->deadline;
    unsigned met = 0;
    for (int reason = 0; reason < REASON_TIMEOUT; reason++) {
        micros from = wants(wait, reason) ? holds_from(wait, reason, activity, now) : NEVER;
        if (from <= now)
            met |= 1U << reason;
        else
            next = MIN(next, from);
    }
    unsigned newly_met = met & ~wait->met;
    wait->met = met;
    wait->waited = now - wait->began;
    bool all = wait->patterns.wants_all;
    if (wait_patterns_holds(&wait->patterns, FAILS_WAIT)) {
        wait->reason = REASON_FAIL;
        return 0;
    }
    wait->satisfied = all ? met == wait->wanted : met != 0;
    if (wait->satisfied)
        wait->reason = __builtin_ctz(all && newly_met ? newly_met : met);
    else
        wait->reason = activity->alive ? REASON_TIMEOUT : REASON_EXIT;
    return wait->satisfied || !activity->alive || now >= wait->deadline ? 0 : next;
}

void wait_free(struct screen_wait *wait)
{
    wait_patterns_free(&wait->patterns);
}
