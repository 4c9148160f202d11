#include "record/ops/wait_patterns.h"

#include <stdlib.h>

enum { MAX_PATTERNS = 100 };

static bool add_pattern(struct wait_patterns *patterns, enum purpose purpose, const char *source,
                        unsigned options, struct error *err)
{
    if (patterns->count == MAX_PATTERNS)
        return fail(err, "a wait takes at most %d patterns", MAX_PATTERNS);
    struct pattern *pattern = pattern_new(source, options | PATTERN_CAPTURES, err);
    if (!pattern)
        return false;
    patterns->items = mem_grow(patterns->items, &patterns->capacity, patterns->count + 1,
                               sizeof *patterns->items);
    patterns->items[patterns->count++] = (struct wait_pattern){purpose, source, pattern, false};
    return true;
}

bool wait_patterns_read(struct wait_patterns *patterns, const cJSON *request, struct error *err)
{
    static const char *const keys[] = {"failOn", "pattern", "gone"};
    *patterns = (struct wait_patterns){.wants_all = json_flag(request, "all"),
                                       .only_new = json_flag(request, "new")};
    const char *flags = json_text(request, "flags");
    if (flags && flags[strspn(flags, "imu")])
        return fail(err, "unknown flags '%s': \"i\" ignores case", flags);
    unsigned options = flags && strchr(flags, 'i') ? PATTERN_IGNORES_CASE : 0;
    for (enum purpose purpose = 0; purpose < COUNT_OF(keys); purpose++) {
        const cJSON *value = json_get(request, keys[purpose]);
        if (cJSON_IsString(value) &&
            !add_pattern(patterns, purpose, value->valuestring, options, err))
            return false;
        const cJSON *item;
        cJSON_ArrayForEach (item, value)
            if (!add_pattern(patterns, purpose, item->valuestring, options, err))
                return false;
    }
    if (patterns->only_new && json_flag(request, "sinceInput"))
        return fail(err, "--new and --since-input do not go together");
    return !patterns->only_new || wait_patterns_has(patterns, MUST_APPEAR) ||
           wait_patterns_has(patterns, FAILS_WAIT) ||
           fail(err, "--new goes with --for or --fail-on");
}

static bool is_awaited(const struct wait_pattern *item)
{
    return item->purpose != MUST_DISAPPEAR && !item->was_seen;
}

/* A match counts if any of it is fresh, as a program may repaint only the digit that changed. */
static bool find_fresh(struct pattern *pattern, const struct printed_line *line, size_t length)
{
    struct span match;
    bool found = pattern_find(pattern, line->text, length, 0, &match);
    while (found && line->is_fresh &&
           (match.start >= line->length || !memchr(line->is_fresh + match.start, true,
                                                   MIN(match.end, line->length) - match.start)))
        found = pattern_next(pattern, line->text, length, &match);
    return found;
}

static void keep_match(struct wait_patterns *patterns, const struct wait_pattern *item,
                       const struct printed_line *line)
{
    if (patterns->matched && patterns->matched->purpose == FAILS_WAIT)
        return;
    patterns->matched = item;
    patterns->line.length = 0;
    buf_add(&patterns->line, line->text, line->length);
    patterns->span_count = pattern_group_count(item->pattern) + 1;
    patterns->spans = mem_resize(patterns->spans, patterns->span_count, sizeof *patterns->spans);
    for (size_t i = 0; i < patterns->span_count; i++)
        patterns->spans[i] = pattern_group(item->pattern, i);
}

static void try_line(struct wait_patterns *patterns, const struct printed_line *line)
{
    for (struct wait_pattern *item = patterns->items; item < patterns->items + patterns->count;
         item++) {
        if (!is_awaited(item))
            continue;
        item->was_seen = find_fresh(item->pattern, line, line->length) ||
                         (line->ends_in_space && find_fresh(item->pattern, line, line->length + 1));
        bool is_spare = !patterns->wants_all && patterns->matched && item->purpose == MUST_APPEAR;
        if (item->was_seen && !is_spare)
            keep_match(patterns, item, line);
    }
}

static bool matches_any(struct wait_patterns *patterns, struct line *line)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (is_awaited(&patterns->items[i]) &&
            pattern_find_in_line(patterns->items[i].pattern, line, 0, NULL))
            return true;
    return false;
}

static bool follows_input(const struct wait_patterns *patterns)
{
    return patterns->since && patterns->since->term;
}

/* Otherwise the lines that were kept since the input have it all. */
static bool reads_screen(const struct wait_patterns *patterns)
{
    return !follows_input(patterns) || since_input_is_full(patterns->since);
}

static void try_screen_line(struct wait_patterns *patterns, struct line *line)
{
    if (!matches_any(patterns, line))
        return;
    char *text = format_string("%s ", line->text.data);
    uint32_t chars_before =
        follows_input(patterns) ? patterns->since->chars_before : patterns->chars_before;
    char *is_fresh =
        patterns->only_new || follows_input(patterns) ? mem_alloc(line->text.length + 1, 1) : NULL;
    for (size_t i = 0; is_fresh && i < line->text.length; i++)
        is_fresh[i] = (char)char_id_is_after(line_char_ids(line)[i], chars_before);
    try_line(patterns,
             &(struct printed_line){text, line->text.length, is_fresh, line_ends_in_space(line)});
    free(is_fresh);
    free(text);
}

static void try_lines_since_input(struct wait_patterns *patterns)
{
    struct printed_line line;
    while (follows_input(patterns) && since_input_next(patterns->since, &patterns->place, &line))
        try_line(patterns, &line);
}

static void see_line(void *user, const struct term_event *event)
{
    struct wait_patterns *patterns = user;
    try_lines_since_input(patterns);
    if (reads_screen(patterns))
        try_screen_line(patterns, line_event_line(event->line));
}

void wait_patterns_start(struct wait_patterns *patterns, struct term *term,
                         const struct since_input *since)
{
    patterns->term = term;
    patterns->since = since;
    patterns->chars_before = (uint32_t)term_char_count(term);
    patterns->observer = (struct observer){TERM_LINE, see_line, patterns, NULL};
    if (!wait_patterns_has(patterns, MUST_APPEAR) && !wait_patterns_has(patterns, FAILS_WAIT))
        return;
    term_observe(term, &patterns->observer);
    try_lines_since_input(patterns);
    if (patterns->only_new || !reads_screen(patterns))
        return;
    const struct grid *grid = term_screen(term)->grid;
    struct line line = {0};
    for (int y = since ? -grid->history_count : 0; y < grid->rows; y = line.last_row + 1) {
        line_read(&line, grid, y);
        try_screen_line(patterns, &line);
    }
    line_free(&line);
}

bool wait_patterns_has(const struct wait_patterns *patterns, enum purpose purpose)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (patterns->items[i].purpose == purpose)
            return true;
    return false;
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

bool wait_patterns_holds(struct wait_patterns *patterns, enum purpose purpose)
{
    try_lines_since_input(patterns);
    bool all = patterns->wants_all && purpose != FAILS_WAIT;
    for (size_t i = 0; i < patterns->count; i++) {
        const struct wait_pattern *item = &patterns->items[i];
        if (item->purpose != purpose)
            continue;
        bool holds = purpose == MUST_DISAPPEAR
                         ? !screen_matches(term_screen(patterns->term)->grid, item->pattern)
                         : item->was_seen;
        if (holds != all)
            return holds;
    }
    return all;
}

bool wait_patterns_check(const struct wait_patterns *patterns, struct error *err)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!pattern_check(patterns->items[i].pattern, err))
            return false;
    return true;
}

void wait_patterns_free(struct wait_patterns *patterns)
{
    if (patterns->term)
        term_unobserve(patterns->term, &patterns->observer);
    for (size_t i = 0; i < patterns->count; i++)
        pattern_free(patterns->items[i].pattern);
    free(patterns->items);
    free(patterns->spans);
    buf_free(&patterns->line);
    *patterns = (struct wait_patterns){0};
}
