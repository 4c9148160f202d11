/* A set of printed characters, by their ids. */
#ifndef REPLAY_TERM_CHAR_SET_H
#define REPLAY_TERM_CHAR_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct char_range {
    uint32_t first, last;
};

/* Zeroed is empty. */
struct char_set {
    struct char_range *ranges;
    size_t count, capacity;
};

/* Ignores 0, the number of an erased cell. */
void char_set_add(struct char_set *set, uint32_t char_id);
void char_set_add_range(struct char_set *set, struct char_range range);

/* Needed between adding and asking. */
void char_set_sort(struct char_set *set);

/* Tells if the id is in the set, and in *run for how many ids from it on that holds. */
bool char_set_has(const struct char_set *set, uint32_t char_id, size_t *run);

void char_set_free(struct char_set *set);

#endif
