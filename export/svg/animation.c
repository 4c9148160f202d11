#include "export/svg/animation.h"

#include <stdlib.h>

#include "formats/base/temp_files.h"

/* Past this many, what has been seen is forgotten and stored again. */
enum { MAX_REMEMBERED = 1 << 14 };

bool film_open(struct film *film, struct error *err)
{
    *film = (struct film){.markup = scratch_file(err), .picture_count = 1};
    film->pictures = mem_grow(NULL, &film->picture_capacity, 1, sizeof *film->pictures);
    film->pictures[BLANK_PICTURE] = (struct stored_picture){0};
    return film->markup != NULL;
}

void film_close(struct film *film)
{
    if (film->markup)
        fclose(film->markup);
    map_free(&film->numbers, free);
    free(film->pictures);
    free(film->changes);
}

uint32_t film_find_picture(const struct film *film, uint64_t key)
{
    const uint32_t *number = map_get(&film->numbers, key);
    return number ? *number : BLANK_PICTURE;
}

uint32_t film_add_picture(struct film *film, struct buf *markup)
{
    return film_add_picture_as(film, mem_hash(buf_string(markup), markup->length), markup);
}

uint32_t film_add_picture_as(struct film *film, uint64_t key, struct buf *markup)
{
    if (markup->length == 0)
        return BLANK_PICTURE;

    uint32_t *number = map_get(&film->numbers, key);
    if (!number) {
        if (film->numbers.count == MAX_REMEMBERED)
            map_free(&film->numbers, free);
        number = mem_alloc(1, sizeof *number);
        *number = film->picture_count++;
        map_put(&film->numbers, key, number);
        film->pictures = mem_grow(film->pictures, &film->picture_capacity, film->picture_count,
                                  sizeof *film->pictures);
        film->pictures[*number] =
            (struct stored_picture){film->markup_length, .length = markup->length};
        film->markup_length += (off_t)markup->length;
        buf_flush(markup, film->markup);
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

void film_show(struct film *film, struct change change)
{
    if (change.time > 0 && repeats(&film->latest[change.plane], &change))
        return;
    film->latest[change.plane] = change;
    film->changes =
        mem_grow(film->changes, &film->change_capacity, film->change_count + 1, sizeof change);
    film->changes[film->change_count++] = change;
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

void film_sort_into_strips(struct film *film)
{
    qsort(film->changes, film->change_count, sizeof *film->changes, compare_changes);
    size_t kept = 0;
    for (size_t i = 0; i < film->change_count; i++)
        if (kept == 0 || !repeats(&film->changes[kept - 1], &film->changes[i]))
            film->changes[kept++] = film->changes[i];
    film->change_count = kept;
}
