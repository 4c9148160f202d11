#include "replay/term/row_extras.h"

#include <stdlib.h>

#include "replay/term/row.h"

/* A style has 17 bits for a place among them. */
enum { MAX_LINK_BYTES = 32768 };

/* A picture shows no more than this many images in one cell. */
enum { DEEPEST_COVER = 2 };

struct row_extras *row_extras_of(struct row *row)
{
    if (!row->extras)
        row->extras = mem_alloc(1, sizeof *row->extras);
    return row->extras;
}

void row_drop_extras(struct row *row)
{
    if (!row->extras)
        return;
    buf_free(&row->extras->links);
    free(row->extras->slices);
    free(row->extras);
    row->extras = NULL;
}

static uint32_t append_link(struct buf *links, const char *target)
{
    size_t size = strlen(target) + 1;
    bool is_last = links->length >= size &&
                   memcmp(links->data + links->length - size, target, size) == 0 &&
                   (links->length == size || links->data[links->length - size - 1] == '\0');
    if (!is_last && links->length + size > MAX_LINK_BYTES)
        return 0;
    buf_add(links, target, is_last ? 0 : size);
    return links->length - size + 1;
}

/* This also drops the targets that no cell has any more. */
void row_change_links(struct row *row, void (*change)(void *user, struct buf *text), void *user)
{
    bool *is_used = mem_alloc(row->style_count + 1, sizeof *is_used);
    for (int x = 0; x < row->length; x++)
        is_used[row->cells[x].style] = true;
    struct buf kept = {0};
    struct buf target = {0};
    for (int i = 0; i < row->style_count; i++) {
        struct style *style = &row->styles[i];
        target.length = 0;
        if (style->link && is_used[i + 1])
            buf_add_string(&target, row->extras->links.data + style->link - 1);
        if (change && target.length > 0)
            change(user, &target);
        style->link = target.length > 0 ? append_link(&kept, buf_string(&target)) : 0;
    }
    buf_free(&row->extras->links);
    row->extras->links = kept;
    buf_free(&target);
    free(is_used);
}

uint32_t row_number_link(struct row *row, const char *target)
{
    uint32_t number = append_link(&row_extras_of(row)->links, target);
    if (!number)
        row_change_links(row, NULL, NULL);
    return number ? number : append_link(&row->extras->links, target);
}

static void remove_slice(struct row_extras *extras, size_t index)
{
    memmove(extras->slices + index, extras->slices + index + 1,
            (--extras->slice_count - index) * sizeof *extras->slices);
}

static void insert_slice(struct row_extras *extras, size_t index, struct image_slice slice)
{
    extras->slices =
        mem_grow(extras->slices, &extras->slice_capacity, extras->slice_count + 1, sizeof slice);
    memmove(extras->slices + index + 1, extras->slices + index,
            (extras->slice_count++ - index) * sizeof slice);
    extras->slices[index] = slice;
}

void row_add_slice(struct row *row, struct image_slice slice)
{
    struct row_extras *extras = row_extras_of(row);
    for (size_t i = extras->slice_count; i-- > 0;) {
        struct image_slice *older = &extras->slices[i];
        bool is_covered = older->from >= slice.from && older->to <= slice.to;
        if (is_covered && !slice.is_named && !older->is_named)
            older->covers++;
        if (older->covers >= DEEPEST_COVER)
            remove_slice(extras, i);
    }
    if (extras->slice_count == MAX_ROW_SLICES)
        remove_slice(extras, 0);
    insert_slice(extras, extras->slice_count, slice);
}

void row_cut_slices(struct row *row, int from, int to)
{
    struct row_extras *extras = row->extras;
    for (size_t i = extras->slice_count; i-- > 0;) {
        struct image_slice after = extras->slices[i];
        if (!after.is_cellular || after.to <= from || after.from >= to)
            continue;
        if (after.from < from)
            extras->slices[i].to = from;
        else
            remove_slice(extras, i);
        size_t place = after.from < from ? i + 1 : i;
        after.from = to;
        if (after.from < after.to && extras->slice_count < MAX_ROW_SLICES)
            insert_slice(extras, place, after);
    }
}
