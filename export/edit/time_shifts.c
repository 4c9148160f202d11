#include "export/edit/time_shifts.h"

#include "formats/base/mem.h"

void time_shifts_add(struct time_shifts *shifts, micros original, micros edited)
{
    shifts->items =
        mem_grow(shifts->items, &shifts->capacity, shifts->count + 1, sizeof *shifts->items);
    shifts->items[shifts->count++] = (struct time_shift){original, edited};
}

micros time_shifts_apply(const struct time_shifts *shifts, micros original)
{
    size_t next = 0;
    for (size_t end = shifts->count; next < end;) {
        size_t middle = (next + end) / 2;
        if (shifts->items[middle].original <= original)
            next = middle + 1;
        else
            end = middle;
    }
    struct time_shift last = next ? shifts->items[next - 1] : (struct time_shift){0};
    micros time = last.edited + (MIN(original, LONGEST_TIME) - last.original);
    return next < shifts->count ? MIN(time, shifts->items[next].edited) : time;
}
