/* From the times of a recording to those of its edited copy. */
#ifndef EXPORT_EDIT_TIME_SHIFTS_H
#define EXPORT_EDIT_TIME_SHIFTS_H

#include <stddef.h>

#include "formats/base/units.h"

/* From each, time runs as it did, but never past the next one's. Zeroed changes nothing. */
struct time_shifts {
    struct time_shift {
        micros original, edited;
    } * items;
    size_t count, capacity;
};

/* Neither time may go back. */
void time_shifts_add(struct time_shifts *shifts, micros original, micros edited);
micros time_shifts_apply(const struct time_shifts *shifts, micros original);

#endif
