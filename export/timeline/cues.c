#include "export/timeline/cues.h"

#include <stdlib.h>

#include "replay/position.h"

void cues_add(struct cues *cues, struct cue cue)
{
    cues->items = mem_grow(cues->items, &cues->capacity, cues->count + 1, sizeof cue);
    cue.order = cues->count;
    cues->items[cues->count++] = cue;
}

static int compare_cues(const void *first, const void *second)
{
    const struct cue *a = first;
    const struct cue *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void cues_sort(struct cues *cues)
{
    if (cues->count > 0)
        qsort(cues->items, cues->count, sizeof *cues->items, compare_cues);
}

void cues_free(struct cues *cues)
{
    for (size_t i = 0; i < cues->count; i++)
        free(cues->items[i].text);
    free(cues->items);
    *cues = (struct cues){0};
}

bool speed_parse(const char *text, double *speed, struct error *err)
{
    const struct field spec = {.type = FIELD_NUMBER, .low = SLOWEST_SPEED, FASTEST_SPEED};
    return field_parse(&spec, speed, text, err) || error_prefix(err, "invalid speed '%s'", text);
}

struct time_range {
    micros from, to;
    const char *const *words;
};

static int compare_ranges(const void *first, const void *second)
{
    const struct time_range *a = first;
    const struct time_range *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

static bool resolve_range(struct time_range *span, struct recording *recording, struct moment after,
                          struct error *err)
{
    const char *const *words = span->words;
    struct range range;
    if (!position_find(recording, words[1], after, &range.from, err) ||
        !position_find(recording, words[2], range.from, &range.to, err))
        return false;
    span->from = range.from.time;
    span->to = range.to.time;
    if (span->to < span->from)
        return fail(err, "it ends ('%s') before it starts ('%s')", words[2], words[1]);
    if (span->from == NEVER && !position_find_end(recording, &range.from, err))
        return false;
    span->from = range.from.time;
    return true;
}

static bool add_range(struct cues *cues, enum cue_kind kind, struct time_range span,
                      struct error *err)
{
    struct cue start = {.time = span.from, .kind = kind};
    if (kind == CUE_CAPTION)
        start.text = mem_string(span.words[0]);
    else if (!speed_parse(span.words[0], &start.speed, err))
        return false;
    cues_add(cues, start);
    cues_add(cues, (struct cue){.time = span.to, .kind = kind, .speed = 1});
    return true;
}

bool cues_add_ranges(struct cues *cues, enum cue_kind kind, const struct words *words,
                     struct recording *recording, struct moment after, struct error *err)
{
    size_t count = words->count / 3;
    struct time_range *all = mem_alloc(count, sizeof *all);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        all[i].words = words->items + 3 * i;
        ok = resolve_range(&all[i], recording, after, err);
    }
    qsort(all, count, sizeof *all, compare_ranges);
    for (size_t i = 0; ok && i < count; i++) {
        if (i > 0 && all[i].from < all[i - 1].to)
            ok = fail(err, "'%s' to '%s' overlaps '%s' to '%s'", all[i].words[1], all[i].words[2],
                      all[i - 1].words[1], all[i - 1].words[2]);
        ok = ok && add_range(cues, kind, all[i], err);
    }
    free(all);
    return ok || error_prefix(err, kind == CUE_CAPTION ? "--caption" : "--speed-range");
}
