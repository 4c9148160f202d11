#include "record/ops/wait.h"

#include <ctype.h>

#define DEFAULT_IDLE (2 * SECOND)
#define DEFAULT_TIMEOUT (60 * SECOND)
/* Long enough for a shell to draw its prompt in pieces, short enough not to be felt. */
#define PROMPT_QUIET (100 * MILLISECOND)

const char *wait_reason_name(enum wait_reason reason)
{
    static const char *const names[] = {"pattern", "gone", "exit",   "prompt",
                                        "stable",  "idle", "timeout"};
    return names[reason];
}

static bool wants(const struct wait *wait, enum wait_reason reason)
{
    return wait->wanted >> reason & 1;
}

static bool has_new_text(const struct wait *wait, struct line *line, struct span span)
{
    const uint32_t *writes = line_writes(line);
    for (size_t i = span.start; i < span.end; i++)
        if (writes[i] && (int32_t)(writes[i] - wait->writes_before) > 0)
            return true;
    return false;
}

static void see_line(void *user, const struct term_event *event)
{
    struct wait *wait = user;
    if (wait->met & 1U << REASON_PATTERN)
        return;
    struct line *line = sighting_line(event->line);
    struct span match;
    if (!pattern_find_in_line(wait->pattern, line, 0, &match))
        return;
    while (wait->only_new && !has_new_text(wait, line, match))
        if (!pattern_next(wait->pattern, line->text.data, line->text.length, &match))
            return;
    wait->met |= 1U << REASON_PATTERN;
}

static bool screen_matches(const struct grid *grid, struct pattern *pattern)
{
    struct line line = {0};
    bool found = false;
    for (int y = 0; y < grid->rows && !found; y = line.last_row + 1) {
        line_read(&line, grid, y);
        found = pattern_find_in_line(pattern, &line, 0, NULL);
    }
    line_free(&line);
    return found;
}

/* Of what is shown, so that repainting the same screen is no change. */
static uint64_t hash_screen(const struct grid *grid)
{
    uint64_t hash = 0;
    for (int y = 0; y < grid->rows; y++) {
        const struct row *row = grid->screen[y];
        for (int x = row_styled_end(row, grid->cols) - 1; x >= 0; x--) {
            uint64_t cell[] = {row_hash_cell(row, x), (uint64_t)y * grid->cols + x};
            hash += mem_hash(cell, sizeof cell);
        }
    }
    return hash;
}

static bool ends_like_a_prompt(const struct row *row, int end)
{
    static const uint16_t endings[] = u"$#%>:?])*»›❯❱➜➤→▶λ：？";
    uint32_t last = row->cells[end - 1 - (row->cells[end - 1].text == CELL_TAIL)].text;
    uint32_t before = end > 1 ? row->cells[end - 2].text : ' ';
    if (last == '%' && before < 0x80 && isdigit((int)before))
        return false;
    for (const uint16_t *ending = endings; *ending; ending++)
        if (last == *ending)
            return true;
    return false;
}

/* A line editor is always asking; where the kernel edits, the text has to tell. */
static bool asks_for_input(const struct screen *screen, const struct activity *activity)
{
    const struct row *row = screen->grid->screen[screen->cursor.y];
    int end = LESSER(screen->cursor.x + (screen->cursor.x == screen->grid->cols - 1), row->length);
    while (end > 0 && row->cells[end - 1].text == ' ')
        end--;
    if (activity->input_unread || !activity->alive)
        return false;
    return activity->password_prompt ||
           (end > 0 && (!activity->reads_lines || ends_like_a_prompt(row, end)));
}

static micros read_millis(const cJSON *request, const char *key, micros fallback)
{
    double millis = json_number(request, key, -1);
    return millis < 0 ? fallback : micros_from_seconds(millis / 1000);
}

micros wait_timeout(const cJSON *request)
{
    return read_millis(request, "timeoutMs", DEFAULT_TIMEOUT);
}

static bool compile(struct pattern **pattern, const cJSON *request, const char *key,
                    struct error *err)
{
    const char *flags = json_text(request, "flags");
    if (flags && flags[strspn(flags, "imu")])
        return fail(err, "unknown flags '%s': \"i\" ignores case", flags);
    return !json_text(request, key) ||
           (*pattern = pattern_new(json_text(request, key),
                                   flags && strchr(flags, 'i') ? PATTERN_IGNORES_CASE : 0, err));
}

bool wait_begin(struct wait *wait, const cJSON *request, struct term *term, struct error *err)
{
    micros now = monotonic_now();
    *wait = (struct wait){
        .all = json_flag(request, "all"),
        .only_new = json_flag(request, "new"),
        .began = now,
        .changed_at = now,
        .deadline = now + wait_timeout(request),
        .idle = read_millis(request, "idleMs", -1),
        .stable = read_millis(request, "stableMs", -1),
    };
    if (!compile(&wait->pattern, request, "pattern", err) ||
        !compile(&wait->gone, request, "gone", err))
        return false;
    if (wait->only_new && !wait->pattern)
        return fail(err, "--new goes with --for");
    wait->wanted = !!wait->pattern << REASON_PATTERN | !!wait->gone << REASON_GONE |
                   json_flag(request, "exit") << REASON_EXIT |
                   json_flag(request, "prompt") << REASON_PROMPT |
                   (wait->stable >= 0) << REASON_STABLE | (wait->idle >= 0) << REASON_IDLE;
    if (!wait->wanted) {
        wait->wanted = 1U << REASON_IDLE;
        wait->idle = DEFAULT_IDLE;
    }
    if (!term)
        return true;
    wait->term = term;
    wait->observer = (struct observer){TERM_LINE, see_line, wait, NULL};
    if (wait->pattern)
        term_observe(term, &wait->observer);
    wait->writes_before = (uint32_t)term_writes(term);
    if (wait->pattern && !wait->only_new && screen_matches(term_screen(term)->grid, wait->pattern))
        wait->met = 1U << REASON_PATTERN;
    return true;
}

/* When each condition holds if nothing more happens: 0 if already, NEVER if not by waiting. */
static micros holds_from(struct wait *wait, enum wait_reason reason, const struct screen *screen,
                         const struct activity *activity, micros now)
{
    micros quiet_since = GREATER(activity->last_output, activity->last_input);
    switch (reason) {
    case REASON_PATTERN:
        return wait->met & 1U << REASON_PATTERN ? 0 : NEVER;
    case REASON_GONE:
        return screen_matches(screen->grid, wait->gone) ? NEVER : 0;
    case REASON_EXIT:
        return activity->alive ? NEVER : 0;
    case REASON_PROMPT:
        if (asks_for_input(screen, activity))
            return quiet_since + PROMPT_QUIET;
        /* A program can read its input, or turn echo off, without printing anything. */
        return activity->alive ? now + PROMPT_QUIET : NEVER;
    case REASON_STABLE: {
        uint64_t hash = hash_screen(screen->grid);
        if (hash != wait->screen_hash)
            wait->changed_at = now;
        wait->screen_hash = hash;
        return wait->changed_at + wait->stable;
    }
    default:
        return GREATER(wait->began, activity->last_output) + wait->idle;
    }
}

micros wait_advance(struct wait *wait, const struct activity *activity)
{
    micros now = monotonic_now();
    micros next = wait->deadline;
    unsigned met = 0;
    for (int reason = 0; reason < REASON_TIMEOUT; reason++) {
        micros from = wants(wait, reason)
                          ? holds_from(wait, reason, term_screen(wait->term), activity, now)
                          : NEVER;
        if (from <= now)
            met |= 1U << reason;
        else
            next = LESSER(next, from);
    }
    unsigned newly_met = met & ~wait->met;
    wait->met = met;
    wait->waited = now - wait->began;
    wait->satisfied = wait->all ? met == wait->wanted : met != 0;
    if (wait->satisfied)
        wait->reason = __builtin_ctz(wait->all && newly_met ? newly_met : met);
    else
        wait->reason = activity->alive ? REASON_TIMEOUT : REASON_EXIT;
    return wait->satisfied || !activity->alive || now >= wait->deadline ? 0 : next;
}

bool wait_check(const struct wait *wait, struct error *err)
{
    return pattern_check(wait->pattern, err) && pattern_check(wait->gone, err);
}

void wait_free(struct wait *wait)
{
    if (wait->term)
        term_unobserve(wait->term, &wait->observer);
    pattern_free(wait->pattern);
    pattern_free(wait->gone);
    wait->pattern = wait->gone = NULL;
}
