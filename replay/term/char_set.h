/* A set of printed characters, by the numbers that cells carry in `write`. */
#ifndef REPLAY_TERM_CHAR_SET_H
#define REPLAY_TERM_CHAR_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct write_range {
    uint32_t first, last;
};

/* Zeroed is empty. */
struct write_set {
    struct write_range *ranges;
    size_t count, capacity;
};

/* Ignores 0, the number of an erased cell. */
void write_set_add(struct write_set *set, uint32_t write);
void write_set_add_range(struct write_set *set, struct write_range range);

/* Needed between adding and asking. */
void write_set_sort(struct write_set *set);

/* Tells if write is in the set, and in *run for how many writes from it on that holds. */
bool write_set_has(const struct write_set *set, uint32_t write, size_t *run);

void write_set_free(struct write_set *set);

#endif
