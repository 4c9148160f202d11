#include "record/ops/wait_patterns.h"

#include <stdlib.h>

enum { MOST_PATTERNS = 100 };

static bool add_pattern(struct lookout *lookout, enum purpose purpose, const char *source,
                        unsigned options, struct error *err)
{
    if (lookout->count == MOST_PATTERNS)
        return fail(err, "a wait takes at most %d patterns", MOST_PATTERNS);
    struct pattern *pattern = pattern_new(source, options | PATTERN_CAPTURES, err);
    if (!pattern)
        return false;
    lookout->items =
        mem_grow(lookout->items, &lookout->capacity, lookout->count + 1, sizeof *lookout->items);
    lookout->items[lookout->count++] = (struct sought){purpose, source, pattern, false};
    return true;
}

bool lookout_read(struct lookout *lookout, const cJSON *request, struct error *err)
{
    static const char *const keys[] = {"failOn", "pattern", "gone"};
    *lookout = (struct lookout){.wants_all = json_flag(request, "all"),
                                .only_new = json_flag(request, "new")};
    const char *flags = json_text(request, "flags");
    if (flags && flags[strspn(flags, "imu")])
        return fail(err, "unknown flags '%s': \"i\" ignores case", flags);
    unsigned options = flags && strchr(flags, 'i') ? PATTERN_IGNORES_CASE : 0;
    for (enum purpose purpose = 0; purpose < COUNT_OF(keys); purpose++) {
        const cJSON *value = json_get(request, keys[purpose]);
        if (cJSON_IsString(value) &&
            !add_pattern(lookout, purpose, value->valuestring, options, err))
            return false;
        const cJSON *item;
        cJSON_ArrayForEach (item, value)
            if (!add_pattern(lookout, purpose, item->valuestring, options, err))
                return false;
    }
    if (lookout->only_new && json_flag(request, "sinceInput"))
        return fail(err, "--new and --since-input do not go together");
    return !lookout->only_new || lookout_has(lookout, SOUGHT_TO_COME) ||
           lookout_has(lookout, SOUGHT_TO_FAIL) || fail(err, "--new goes with --for or --fail-on");
}

static bool is_awaited(const struct sought *sought)
{
    return sought->purpose != SOUGHT_TO_GO && !sought->was_seen;
}

/* A match counts if any of it is fresh, as a program may repaint only the digit that changed. */
static bool find_fresh(struct pattern *pattern, const struct printed_line *line, size_t length)
{
    struct span match;
    bool found = pattern_find(pattern, line->text, length, 0, &match);
    while (found && line->is_fresh &&
           (match.start >= line->length || !memchr(line->is_fresh + match.start, true,
                                                   LESSER(match.end, line->length) - match.start)))
        found = pattern_next(pattern, line->text, length, &match);
    return found;
}

static void keep_match(struct lookout *lookout, const struct sought *sought,
                       const struct printed_line *line)
{
    if (lookout->matched && lookout->matched->purpose == SOUGHT_TO_FAIL)
        return;
    lookout->matched = sought;
    lookout->line.length = 0;
    buf_add(&lookout->line, line->text, line->length);
    lookout->span_count = pattern_group_count(sought->pattern) + 1;
    lookout->spans = mem_resize(lookout->spans, lookout->span_count, sizeof *lookout->spans);
    for (size_t i = 0; i < lookout->span_count; i++)
        lookout->spans[i] = pattern_group(sought->pattern, i);
}

static void try_line(struct lookout *lookout, const struct printed_line *line)
{
    for (struct sought *sought = lookout->items; sought < lookout->items + lookout->count;
         sought++) {
        if (!is_awaited(sought))
            continue;
        sought->was_seen =
            find_fresh(sought->pattern, line, line->length) ||
            (line->ends_in_space && find_fresh(sought->pattern, line, line->length + 1));
        bool is_spare =
            !lookout->wants_all && lookout->matched && sought->purpose == SOUGHT_TO_COME;
        if (sought->was_seen && !is_spare)
            keep_match(lookout, sought, line);
    }
}

static bool matches_any(struct lookout *lookout, struct line *line)
{
    for (size_t i = 0; i < lookout->count; i++)
        if (is_awaited(&lookout->items[i]) &&
            pattern_find_in_line(lookout->items[i].pattern, line, 0, NULL))
            return true;
    return false;
}

static bool follows_input(const struct lookout *lookout)
{
    return lookout->since && lookout->since->term;
}

/* Otherwise the lines that were kept since the input have it all. */
static bool reads_screen(const struct lookout *lookout)
{
    return !follows_input(lookout) || since_input_is_full(lookout->since);
}

static void try_screen_line(struct lookout *lookout, struct line *line)
{
    if (!matches_any(lookout, line))
        return;
    char *text = format_string("%s ", line->text.data);
    uint32_t writes_before =
        follows_input(lookout) ? lookout->since->writes_before : lookout->writes_before;
    char *is_fresh =
        lookout->only_new || follows_input(lookout) ? mem_alloc(line->text.length + 1, 1) : NULL;
    for (size_t i = 0; is_fresh && i < line->text.length; i++)
        is_fresh[i] = (char)write_is_after(line_writes(line)[i], writes_before);
    try_line(lookout,
             &(struct printed_line){text, line->text.length, is_fresh, line_ends_in_space(line)});
    free(is_fresh);
    free(text);
}

static void try_lines_since_input(struct lookout *lookout)
{
    struct printed_line line;
    while (follows_input(lookout) && since_input_next(lookout->since, &lookout->place, &line))
        try_line(lookout, &line);
}

static void see_line(void *user, const struct term_event *event)
{
    struct lookout *lookout = user;
    try_lines_since_input(lookout);
    if (reads_screen(lookout))
        try_screen_line(lookout, sighting_line(event->line));
}

void lookout_start(struct lookout *lookout, struct term *term, const struct since_input *since)
{
    lookout->term = term;
    lookout->since = since;
    lookout->writes_before = (uint32_t)term_writes(term);
    lookout->observer = (struct observer){TERM_LINE, see_line, lookout, NULL};
    if (!lookout_has(lookout, SOUGHT_TO_COME) && !lookout_has(lookout, SOUGHT_TO_FAIL))
        return;
    term_observe(term, &lookout->observer);
    try_lines_since_input(lookout);
    if (lookout->only_new || !reads_screen(lookout))
        return;
    const struct grid *grid = term_screen(term)->grid;
    struct line line = {0};
    for (int y = since ? -grid->history_count : 0; y < grid->rows; y = line.last_row + 1) {
        line_read(&line, grid, y);
        try_screen_line(lookout, &line);
    }
    line_free(&line);
}

bool lookout_has(const struct lookout *lookout, enum purpose purpose)
{
    for (size_t i = 0; i < lookout->count; i++)
        if (lookout->items[i].purpose == purpose)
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

bool lookout_holds(struct lookout *lookout, enum purpose purpose)
{
    try_lines_since_input(lookout);
    bool all = lookout->wants_all && purpose != SOUGHT_TO_FAIL;
    for (size_t i = 0; i < lookout->count; i++) {
        const struct sought *sought = &lookout->items[i];
        if (sought->purpose != purpose)
            continue;
        bool holds = purpose == SOUGHT_TO_GO
                         ? !screen_matches(term_screen(lookout->term)->grid, sought->pattern)
                         : sought->was_seen;
        if (holds != all)
            return holds;
    }
    return all;
}

bool lookout_check(const struct lookout *lookout, struct error *err)
{
    for (size_t i = 0; i < lookout->count; i++)
        if (!pattern_check(lookout->items[i].pattern, err))
            return false;
    return true;
}

void lookout_free(struct lookout *lookout)
{
    if (lookout->term)
        term_unobserve(lookout->term, &lookout->observer);
    for (size_t i = 0; i < lookout->count; i++)
        pattern_free(lookout->items[i].pattern);
    free(lookout->items);
    free(lookout->spans);
    buf_free(&lookout->line);
    *lookout = (struct lookout){0};
}
