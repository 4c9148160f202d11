#include "export/svg/animation.h"

#include <stdlib.h>

#include "formats/base/temp_files.h"

/* The table of known pictures is emptied at this size, to bound memory. */
enum { MAX_REMEMBERED = 1 << 14 };

bool animation_open(struct animation *animation, struct error *err)
{
    *animation = (struct animation){.markup = scratch_file(err), .picture_count = 1};
    animation->pictures =
        mem_grow(NULL, &animation->picture_capacity, 1, sizeof *animation->pictures);
    animation->pictures[BLANK_PICTURE] = (struct stored_picture){0};
    return animation->markup != NULL;
}

void animation_close(struct animation *animation)
{
    if (animation->markup)
        fclose(animation->markup);
    map_free(&animation->numbers, free);
    free(animation->pictures);
    free(animation->changes);
}

uint32_t animation_find_picture(const struct animation *animation, uint64_t key)
{
    const uint32_t *number = map_get(&animation->numbers, key);
    return number ? *number : BLANK_PICTURE;
}

uint32_t animation_add_picture(struct animation *animation, struct buf *markup)
{
    return animation_add_picture_as(animation, mem_hash(buf_string(markup), markup->length),
                                    markup);
}

uint32_t animation_add_picture_as(struct animation *animation, uint64_t key, struct buf *markup)
{
    if (markup->length == 0)
        return BLANK_PICTURE;

    uint32_t *number = map_get(&animation->numbers, key);
    if (!number) {
        if (animation->numbers.count == MAX_REMEMBERED)
            map_free(&animation->numbers, free);
        number = mem_alloc(1, sizeof *number);
        *number = animation->picture_count++;
        map_put(&animation->numbers, key, number);
        animation->pictures = mem_grow(animation->pictures, &animation->picture_capacity,
                                       animation->picture_count, sizeof *animation->pictures);
        animation->pictures[*number] =
            (struct stored_picture){animation->markup_length, .length = markup->length};
        animation->markup_length += (off_t)markup->length;
        buf_flush(markup, animation->markup);
    }
    markup->length = 0;
    return *number;
}

bool is_same_strip(const struct change *a, const struct change *b)
{
    return a->plane == b->plane && a->strip == b->strip;
}

static bool repeats(const struct change *a, const struct change *b)
{
    return is_same_strip(a, b) && a->picture == b->picture && a->at.x == b->at.x &&
           a->at.y == b->at.y;
}

void animation_show(struct animation *animation, struct change change)
{
    if (change.time > 0 && repeats(&animation->latest[change.plane], &change))
        return;
    animation->latest[change.plane] = change;
    animation->changes = mem_grow(animation->changes, &animation->change_capacity,
                                  animation->change_count + 1, sizeof change);
    animation->changes[animation->change_count++] = change;
}

static int compare_changes(const void *first, const void *second)
{
    const struct change *a = first;
    const struct change *b = second;
    if (a->plane != b->plane)
        return a->plane < b->plane ? -1 : 1;
    if (a->strip != b->strip)
        return a->strip < b->strip ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
}

void animation_sort_into_strips(struct animation *animation)
{
    qsort(animation->changes, animation->change_count, sizeof *animation->changes, compare_changes);
    size_t kept = 0;
    for (size_t i = 0; i < animation->change_count; i++)
        if (kept == 0 || !repeats(&animation->changes[kept - 1], &animation->changes[i]))
            animation->changes[kept++] = animation->changes[i];
    animation->change_count = kept;
}
