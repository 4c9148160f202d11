#include "record/clock/time_map.h"

#include <stdlib.h>

#include "formats/base/mem.h"

void time_map_add(struct time_map *map, micros real, micros steady)
{
    struct time_point last = map->count ? map->points[map->count - 1] : (struct time_point){0};
    struct time_point point = {MAX(real, last.real), MAX(steady, last.steady)};
    if (map->count > 1 && map->points[map->count - 2].steady == point.steady)
        map->count--;
    map->points = mem_grow(map->points, &map->capacity, map->count + 1, sizeof point);
    map->points[map->count++] = point;
}

static micros between(struct time_point from, struct time_point to, micros real)
{
    double share = (double)(real - from.real) / (double)(to.real - from.real);
    return from.steady + (micros)(share * (double)(to.steady - from.steady));
}

void time_map_limit(struct time_map *map, micros steady)
{
    for (size_t i = map->count; i > 0 && map->points[i - 1].steady > steady; i--) {
        struct time_point *point = &map->points[i - 1];
        struct time_point before = i > 1 ? point[-1] : (struct time_point){0};
        if (before.steady < steady)
            point->real = between((struct time_point){before.steady, before.real},
                                  (struct time_point){point->steady, point->real}, steady);
        point->steady = steady;
    }
}

micros time_map_at(const struct time_map *map, micros real)
{
    if (map->count == 0 || real <= map->opening)
        return 0;
    size_t low = count_before(real, map->points, map->count, sizeof *map->points);
    if (low == map->count)
        return map->points[low - 1].steady;
    return between(low ? map->points[low - 1] : (struct time_point){0}, map->points[low], real);
}

void time_map_free(struct time_map *map)
{
    free(map->points);
    *map = (struct time_map){0};
}
