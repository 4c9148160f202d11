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
    size_t next = count_before(MIN(original, NEVER - 1) + 1, shifts->items, shifts->count,
                               sizeof *shifts->items);
    struct time_shift last = next ? shifts->items[next - 1] : (struct time_shift){0};
    micros time = last.edited + (MIN(original, LONGEST_TIME) - last.original);
    return next < shifts->count ? MIN(time, shifts->items[next].edited) : time;
}
