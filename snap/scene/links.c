#include "snap/scene/links.h"

#include <stdlib.h>
#include <strings.h>

#include "formats/base/mem.h"

static bool is_safe_to_follow(const char *target)
{
    static const char *const schemes[] = {"http://", "https://", "mailto:"};
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (strncasecmp(target, schemes[i], strlen(schemes[i])) == 0)
            return true;
    return false;
}

uint32_t links_number(struct links *links, const char *target)
{
    if (!target || !is_safe_to_follow(target))
        return 0;
    uint64_t key = mem_hash(target, strlen(target));
    uint32_t *number = map_get(&links->numbers, key);
    if (!number) {
        words_add(&links->targets, mem_string(target));
        number = mem_alloc(1, sizeof *number);
        *number = links->targets.count;
        map_put(&links->numbers, key, number);
    }
    return *number;
}

const char *links_target(const struct links *links, uint32_t number)
{
    return links->targets.items[number - 1];
}

void links_free(struct links *links)
{
    words_free_with_strings(&links->targets);
    map_free(&links->numbers, free);
}
