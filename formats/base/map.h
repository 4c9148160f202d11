/* A hash table from 64-bit keys to pointers that are not NULL. Zeroed is empty. */
#ifndef FORMATS_BASE_MAP_H
#define FORMATS_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct map_slot {
    uint64_t key;
    void *value; /* NULL in a free slot */
};

struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

void *map_get(const struct map *map, uint64_t key);
void map_put(struct map *map, uint64_t key, void *value);

/* Calls release, unless it is NULL, for each value, and leaves the map empty. */
void map_free(struct map *map, void (*release)(void *value));

#endif
