#include "replay/term/char_set.h"

#include <stdlib.h>

#include "formats/base/mem.h"

static bool touches(const struct write_range *range, uint32_t write)
{
    return write >= range->first && write - 1 <= range->last;
}

void write_set_add(struct write_set *set, uint32_t write)
{
    if (write != 0)
        write_set_add_range(set, (struct write_range){write, write});
}

void write_set_add_range(struct write_set *set, struct write_range range)
{
    struct write_range *last = set->ranges && set->count ? &set->ranges[set->count - 1] : NULL;
    if (last && touches(last, range.first)) {
        last->last = GREATER(last->last, range.last);
        return;
    }
    /* A secret that stays on screen is added again and again; merge before growing. */
    if (!set->ranges || set->count == set->capacity) {
        write_set_sort(set);
        set->ranges = mem_grow(set->ranges, &set->capacity, 2 * set->count + 1, sizeof *last);
    }
    set->ranges[set->count++] = range;
}

static int compare_ranges(const void *first, const void *second)
{
    const struct write_range *a = first;
    const struct write_range *b = second;
    return (a->first > b->first) - (a->first < b->first);
}

void write_set_sort(struct write_set *set)
{
    if (!set->ranges || set->count == 0)
        return;
    qsort(set->ranges, set->count, sizeof *set->ranges, compare_ranges);
    struct write_range *kept = set->ranges;
    for (size_t i = 1; i < set->count; i++) {
        if (touches(kept, set->ranges[i].first))
            kept->last = GREATER(kept->last, set->ranges[i].last);
        else
            *++kept = set->ranges[i];
    }
    set->count = kept + 1 - set->ranges;
}

bool write_set_has(const struct write_set *set, uint32_t write, size_t *run)
{
    size_t low = 0;
    for (size_t high = set->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (set->ranges[middle].last < write)
            low = middle + 1;
        else
            high = middle;
    }
    *run = SIZE_MAX;
    if (low == set->count)
        return false;
    const struct write_range *range = &set->ranges[low];
    *run = write < range->first ? range->first - write : range->last - write + 1;
    return write >= range->first;
}

void write_set_free(struct write_set *set)
{
    free(set->ranges);
    *set = (struct write_set){0};
}
