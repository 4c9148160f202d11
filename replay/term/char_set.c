#include "replay/term/char_set.h"

#include <stdlib.h>

#include "formats/base/mem.h"

static bool touches(const struct char_range *range, uint32_t char_id)
{
    return char_id >= range->first && char_id - 1 <= range->last;
}

void char_set_add(struct char_set *set, uint32_t char_id)
{
    if (char_id != 0)
        char_set_add_range(set, (struct char_range){char_id, char_id});
}

void char_set_add_range(struct char_set *set, struct char_range range)
{
    struct char_range *last = set->ranges && set->count ? &set->ranges[set->count - 1] : NULL;
    if (last && touches(last, range.first)) {
        last->last = MAX(last->last, range.last);
        return;
    }
    /* A secret that stays on screen is added again and again; merge before growing. */
    if (!set->ranges || set->count == set->capacity) {
        char_set_sort(set);
        set->ranges = mem_grow(set->ranges, &set->capacity, 2 * set->count + 1, sizeof *last);
    }
    set->ranges[set->count++] = range;
}

static int compare_ranges(const void *first, const void *second)
{
    const struct char_range *a = first;
    const struct char_range *b = second;
    return (a->first > b->first) - (a->first < b->first);
}

void char_set_sort(struct char_set *set)
{
    if (!set->ranges || set->count == 0)
        return;
    qsort(set->ranges, set->count, sizeof *set->ranges, compare_ranges);
    struct char_range *kept = set->ranges;
    for (size_t i = 1; i < set->count; i++) {
        if (touches(kept, set->ranges[i].first))
            kept->last = MAX(kept->last, set->ranges[i].last);
        else
            *++kept = set->ranges[i];
    }
    set->count = kept + 1 - set->ranges;
}

bool char_set_has(const struct char_set *set, uint32_t char_id, size_t *run)
{
    size_t low = 0;
    for (size_t high = set->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (set->ranges[middle].last < char_id)
            low = middle + 1;
        else
            high = middle;
    }
    *run = SIZE_MAX;
    if (low == set->count)
        return false;
    const struct char_range *range = &set->ranges[low];
    *run = char_id < range->first ? range->first - char_id : range->last - char_id + 1;
    return char_id >= range->first;
}

void char_set_free(struct char_set *set)
{
    free(set->ranges);
    *set = (struct char_set){0};
}
