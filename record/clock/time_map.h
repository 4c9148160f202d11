/* From a recording's real times to steady ones: straight lines between points. */
#ifndef RECORD_CLOCK_TIME_MAP_H
#define RECORD_CLOCK_TIME_MAP_H

#include <stddef.h>

#include "formats/base/units.h"

struct time_point {
    micros real, steady;
};

/* Zeroed maps everything to 0. */
struct time_map {
    struct time_point *points;
    size_t count, capacity;
    micros opening; /* real; all up to then is at 0 */
};

/* Neither time goes back: one that would is moved up. */
void time_map_add(struct time_map *map, micros real, micros steady);

/* Takes back all that was later than this. */
void time_map_limit(struct time_map *map, micros steady);

/* At a jump, the time before it. After the last point, time stands still. */
micros time_map_at(const struct time_map *map, micros real);
void time_map_free(struct time_map *map);

#endif
