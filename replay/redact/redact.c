#include "replay/redact/redact.h"

#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/redact/drafts.h"
#include "replay/redact/secret_patterns.h"
#include "replay/term/cluster.h"

/* A key block that never ends is taken to be no longer than an armoured 8192-bit key. */
enum { MAX_KEY_BLOCK = 16384, SEEN_TEXTS = 256 };

/* In cells. Every pattern runs over this much of a long line each time that it changes. */
enum { LONGEST_SECRET = 4096, LONGEST_BROKEN_SECRET = 400 };

const struct option_spec redact_option_specs[] = {
    {"redact", "REGEX", "mask matches with * (repeatable)", OPTION_LIST,
     .offset = offsetof(struct redact_options, patterns)},
    {"redact-secrets", NULL, "mask well-known kinds of credentials", OPTION_FLAG,
     .offset = offsetof(struct redact_options, secrets)},
    {"no-redact-secrets", NULL, "leave them as they are", OPTION_UNSET,
     .offset = offsetof(struct redact_options, secrets)},
    {0}};

struct redactor {
    struct pattern **patterns;
    size_t pattern_count, pattern_capacity;
    struct pattern *key_edge, *key_body;
    uint64_t key_from, key_to; /* the writes of the latest private-key block */
    struct write_set masked;
    struct drafts *drafts;
    struct line joined;
    uint64_t seen_texts[SEEN_TEXTS];
    size_t count;
};

static bool add_patterns(struct redactor *redactor, const char *const *sources, struct error *err)
{
    for (; sources && *sources; sources++) {
        struct pattern *pattern = pattern_new(*sources, false, err);
        if (!pattern)
            return false;
        redactor->patterns = mem_grow(redactor->patterns, &redactor->pattern_capacity,
                                      redactor->pattern_count + 1, sizeof(struct pattern *));
        redactor->patterns[redactor->pattern_count++] = pattern;
    }
    return true;
}

struct redactor *redactor_new(const struct redact_options *options, struct error *err)
{
    struct redactor *redactor = mem_alloc(1, sizeof *redactor);
    redactor->drafts = drafts_new(&redactor->masked);
    redactor->joined = (struct line){.reach = LONGEST_BROKEN_SECRET, .joins_full_rows = true};
    if (options->secrets) {
        redactor->key_edge = mem_checked(pattern_new(KEY_BLOCK_EDGE, false, err));
        redactor->key_body = mem_checked(pattern_new(KEY_BLOCK_BODY, false, err));
    }
    if (add_patterns(redactor, options->patterns.items, err) &&
        add_patterns(redactor, options->secrets ? secret_patterns : NULL, err))
        return redactor;
    redactor_free(redactor);
    return NULL;
}

void redactor_free(struct redactor *redactor)
{
    if (!redactor)
        return;
    for (size_t i = 0; i < redactor->pattern_count; i++)
        pattern_free(redactor->patterns[i]);
    free(redactor->patterns);
    pattern_free(redactor->key_edge);
    pattern_free(redactor->key_body);
    write_set_free(&redactor->masked);
    drafts_free(redactor->drafts);
    line_free(&redactor->joined);
    free(redactor);
}

static void mask_span(struct redactor *redactor, const uint32_t *writes, struct span span)
{
    for (size_t i = span.start; i < span.end; i++)
        write_set_add(&redactor->masked, writes[i]);
}

static void study_key_block(struct redactor *redactor, struct line *line)
{
    const struct buf *text = &line->text;
    struct span match = {0};
    bool is_edge = strstr(text->data, "-----"); /* or the beginning of one */
    while (is_edge && pattern_next(redactor->key_edge, text->data, text->length, &match)) {
        uint32_t write = line_writes(line)[match.start];
        bool begins = text_starts_with(text->data + match.start, "-----BEGIN");
        if (begins && write > redactor->key_from) {
            redactor->key_from = write;
            redactor->key_to = (uint64_t)write + MAX_KEY_BLOCK;
            redactor->count++;
        } else if (!begins && write > redactor->key_from) {
            redactor->key_to = LESSER(redactor->key_to, write);
        }
    }
    const struct row *last = grid_row(line->grid, line->last_row);
    uint32_t sample = last->length ? last->cells[row_text_end(last) / 2].write : 0;
    if (is_edge || !redactor->key_from || sample > redactor->key_to)
        return;
    const uint32_t *writes = line_writes(line);
    for (match.end = 0; pattern_next(redactor->key_body, text->data, text->length, &match);)
        if (writes[match.start] > redactor->key_from && writes[match.start] < redactor->key_to)
            mask_span(redactor, writes, match);
}

static size_t study_matches(struct redactor *redactor, struct line *line)
{
    const struct buf *text = &line->text;
    size_t count = 0;
    const uint32_t *writes = NULL;
    for (size_t i = 0; i < redactor->pattern_count; i++) {
        struct span match = {0};
        while (pattern_next(redactor->patterns[i], text->data, text->length, &match)) {
            writes = writes ? writes : line_writes(line);
            mask_span(redactor, writes, match);
            count += drafts_note_secret(redactor->drafts, line, match);
        }
    }
    return count;
}

/* Pagers, editors and multiplexers place each row themselves, so it is not marked as wrapped. */
static bool is_broken_by_program(const struct line *line)
{
    const struct grid *grid = line->grid;
    return (line->first_row > -grid->history_count &&
            !grid_row(grid, line->first_row - 1)->wrapped &&
            line_may_go_on(grid, line->first_row - 1)) ||
           (line->last_row < grid->rows - 1 && line_may_go_on(grid, line->last_row));
}

enum line_interest redactor_study(void *user, struct line *line, enum line_fate fate)
{
    struct redactor *redactor = user;
    line->reach = LONGEST_SECRET;
    redactor->count += study_matches(redactor, line);
    if (is_broken_by_program(line)) {
        line_read(&redactor->joined, line->grid, line->last_row);
        redactor->count += study_matches(redactor, &redactor->joined);
    }
    if (redactor->key_edge)
        study_key_block(redactor, line);
    drafts_mask_remains(redactor->drafts, line);
    if (fate == LINE_BEING_DESTROYED)
        drafts_keep(redactor->drafts, line);
    return RECALL_WHEN_DESTROYED;
}

static bool check_patterns(const struct redactor *redactor, struct error *err)
{
    for (size_t i = 0; i < redactor->pattern_count; i++)
        if (!pattern_check(redactor->patterns[i], err))
            return false;
    return true;
}

bool redactor_conclude(struct redactor *redactor, const struct term *term, struct error *err)
{
    write_set_sort(&redactor->masked);
    drafts_free(redactor->drafts);
    redactor->drafts = NULL;
    if (term_writes(term) > UINT32_MAX)
        return fail(err, "redaction is limited to 4 billion printed characters");
    return check_patterns(redactor, err);
}

static void mask_title(void *redactor, struct buf *text)
{
    redactor_mask_text(redactor, text);
}

void redactor_apply(struct redactor *redactor, struct term *term)
{
    struct term_hooks *hooks = term_hooks(term);
    hooks->masked = redactor->masked.count ? &redactor->masked : NULL;
    hooks->mask_text = mask_title;
    hooks->masker = redactor;
}

static struct row *masked_copy(const struct redactor *redactor, const struct row *row)
{
    struct row *copy = row_new();
    copy->fill = row->fill;
    copy->wrapped = row->wrapped;
    row_extend(copy, row->length);
    for (int x = 0; x < row->length; x++) {
        size_t run;
        copy->cells[x] = row->cells[x];
        if (write_set_has(&redactor->masked, row->cells[x].write, &run))
            copy->cells[x].text = '*';
    }
    return copy;
}

bool redactor_show_live(struct redactor *redactor, struct term *term,
                        void (*show)(void *user, const struct screen *screen), void *user,
                        struct error *err)
{
    struct screen screen = *term_screen(term);
    const struct grid *live = screen.grid;
    struct line line = {0};
    for (int y = -live->history_count; y < live->rows; y = line.last_row + 1) {
        line_read(&line, live, y);
        redactor_study(redactor, &line, LINE_SHOWN);
    }
    line_free(&line);
    if (!redactor_conclude(redactor, term, err))
        return false;

    struct grid grid;
    grid_init(&grid, term_size(term), true);
    for (int y = -live->history_count; y < 0; y++)
        row_free(grid_push_history(&grid, masked_copy(redactor, grid_row(live, y))));
    for (int y = 0; y < live->rows; y++) {
        row_free(grid.screen[y]);
        grid.screen[y] = masked_copy(redactor, live->screen[y]);
    }
    screen.grid = &grid;
    screen.title = mem_string(screen.title);
    redactor_mask_string(redactor, &screen.title);
    show(user, &screen);
    free(screen.title);
    grid_free(&grid);
    return true;
}

static void count_text(struct redactor *redactor, const char *text, struct span match)
{
    uint64_t hash = mem_hash(text + match.start, match.end - match.start);
    redactor->count += redactor->seen_texts[hash % SEEN_TEXTS] != hash;
    redactor->seen_texts[hash % SEEN_TEXTS] = hash;
}

void redactor_mask_text(struct redactor *redactor, struct buf *text)
{
    if (!redactor || text->length == 0)
        return;
    struct buf valid = {0};
    uint32_t code;
    for (size_t at = 0; at < text->length; text_add_code(&valid, code))
        at += text_decode(text->data + at, text->length - at, &code);
    bool *hidden = mem_alloc(valid.length, sizeof *hidden);
    for (size_t i = 0; i < redactor->pattern_count; i++) {
        struct span match = {0};
        while (pattern_next(redactor->patterns[i], valid.data, valid.length, &match)) {
            memset(hidden + match.start, true, match.end - match.start);
            count_text(redactor, valid.data, match);
        }
    }
    struct error ignored;
    bool gave_up = !check_patterns(redactor, &ignored);
    text->length = 0;
    for (size_t at = 0, used; at < valid.length; at += used) {
        used = text_decode(valid.data + at, valid.length - at, &code);
        if (hidden[at] || gave_up)
            buf_add_repeated(text, '*', code_width(code));
        else
            text_add_code(text, code);
    }
    free(hidden);
    buf_free(&valid);
}

void redactor_mask_string(struct redactor *redactor, char **text)
{
    if (!*text)
        return;
    struct buf masked = {*text, strlen(*text), strlen(*text) + 1};
    redactor_mask_text(redactor, &masked);
    *text = buf_string(&masked);
}

void redactor_mask_json(struct redactor *redactor, cJSON *object)
{
    cJSON *member;
    cJSON *item;
    cJSON_ArrayForEach (member, object) {
        bool is_ours = member->string && text_choice("ts|type|source", member->string) >= 0;
        if (cJSON_IsString(member) && !is_ours)
            redactor_mask_string(redactor, &member->valuestring);
        cJSON_ArrayForEach (item, member)
            if (cJSON_IsString(item))
                redactor_mask_string(redactor, &item->valuestring);
    }
}

size_t redactor_count(const struct redactor *redactor)
{
    return redactor ? redactor->count : 0;
}

void redact_report(size_t count)
{
    if (count > 0)
        inform("masked %zu secret%s", count, count == 1 ? "" : "s");
}
