#include "export/gif/palette.h"

#include <math.h>
#include <stdlib.h>

static uint32_t *find_slot(const struct histogram *histogram, uint32_t pixel)
{
    for (size_t at = pixel * 0x9e3779b97f4a7c15U >> 40;; at++) {
        uint32_t *slot = &histogram->slots[at & (histogram->slot_count - 1)];
        if (!*slot || histogram->entries[*slot - 1].pixel == pixel)
            return slot;
    }
}

struct histogram_entry *histogram_add(struct histogram *histogram, uint32_t pixel, uint64_t count)
{
    if (histogram->count == histogram->capacity) {
        histogram->capacity = MAX(2 * histogram->capacity, GIF_COLORS);
        histogram->entries =
            mem_resize(histogram->entries, histogram->capacity, sizeof *histogram->entries);
        histogram->slot_count = 2 * histogram->capacity;
        free(histogram->slots);
        histogram->slots = mem_alloc(histogram->slot_count, sizeof *histogram->slots);
        for (size_t i = 0; i < histogram->count; i++)
            *find_slot(histogram, histogram->entries[i].pixel) = i + 1;
    }
    uint32_t *slot = find_slot(histogram, pixel);
    if (!*slot) {
        histogram->entries[histogram->count] = (struct histogram_entry){.pixel = pixel};
        *slot = ++histogram->count;
    }
    histogram->entries[*slot - 1].count += count;
    return &histogram->entries[*slot - 1];
}

void histogram_clear(struct histogram *histogram)
{
    /* Remove the newest first, so that the probe sequences of the others stay intact. */
    for (; histogram->count > 0; histogram->count--)
        *find_slot(histogram, histogram->entries[histogram->count - 1].pixel) = 0;
}

void histogram_free(struct histogram *histogram)
{
    free(histogram->entries);
    free(histogram->slots);
}

/* Colours that will share one palette entry. */
struct box {
    struct histogram_entry **members;
    size_t count;
    double mean[3], error;
    int widest;
};

static int channel(const struct histogram_entry *entry, int which)
{
    return (int)(entry->pixel >> (16 - 8 * which) & 255);
}

/* Weighs colours by the square root of their area, so that large areas do not take every entry. */
static void measure_box(struct box *box)
{
    static const double visibility[] = {2, 4, 1};
    double total = 0;
    double sums[3] = {0};
    double squares[3] = {0};
    for (size_t i = 0; i < box->count; i++) {
        double weight = sqrt((double)box->members[i]->count + 1);
        total += weight;
        for (int c = 0; c < 3; c++) {
            sums[c] += weight * channel(box->members[i], c);
            squares[c] += weight * channel(box->members[i], c) * channel(box->members[i], c);
        }
    }
    box->error = 0;
    for (int c = 0; c < 3; c++) {
        box->mean[c] = sums[c] / total;
        double error = visibility[c] * (squares[c] - sums[c] * box->mean[c]);
        if (box->count > 1 && error > box->error) {
            box->error = error;
            box->widest = c;
        }
    }
}

static void split_box(struct box *box, struct box *upper)
{
    size_t lower = 0;
    for (size_t i = 0; i < box->count; i++) {
        struct histogram_entry *member = box->members[i];
        if (channel(member, box->widest) < box->mean[box->widest]) {
            box->members[i] = box->members[lower];
            box->members[lower++] = member;
        }
    }
    lower = MAX(MIN(lower, box->count - 1), 1);
    *upper = (struct box){.members = box->members + lower, .count = box->count - lower};
    box->count = lower;
    measure_box(box);
    measure_box(upper);
}

/* A colour that dominates its box, such as a background, stays exact. */
static void add_box(struct palette *palette, const struct box *box)
{
    uint64_t total = 0;
    const struct histogram_entry *commonest = box->members[0];
    for (size_t i = 0; i < box->count; i++) {
        box->members[i]->index = palette->count;
        total += box->members[i]->count;
        if (box->members[i]->count > commonest->count)
            commonest = box->members[i];
    }
    uint32_t mean = 0xff;
    for (int c = 0; c < 3; c++)
        mean = mean << 8 | lround(box->mean[c]);
    palette->pixels[palette->count++] = 3 * commonest->count >= total ? commonest->pixel : mean;
}

static void quantize(struct palette *palette, struct histogram *histogram)
{
    struct box boxes[GIF_COLORS] = {
        {.members = mem_alloc(histogram->count, sizeof(struct histogram_entry *))}};
    for (size_t i = 0; i < histogram->count; i++) {
        if (histogram->entries[i].pixel != TRANSPARENT)
            boxes[0].members[boxes[0].count++] = &histogram->entries[i];
        else
            histogram->entries[i].index = palette->transparent = palette->count++;
    }
    measure_box(&boxes[0]);
    int count = 1;
    for (; count + palette->count < GIF_COLORS; count++) {
        struct box *worst = boxes;
        for (int i = 1; i < count; i++)
            if (boxes[i].error > worst->error)
                worst = &boxes[i];
        split_box(worst, &boxes[count]);
    }
    for (int i = 0; i < count; i++)
        add_box(palette, &boxes[i]);
    free(boxes[0].members);
}

void palette_choose(struct palette *palette, struct histogram *histogram)
{
    *palette = (struct palette){.transparent = -1};
    if (histogram->count > GIF_COLORS) {
        quantize(palette, histogram);
        return;
    }
    for (struct histogram_entry *entry = histogram->entries;
         entry < histogram->entries + histogram->count; entry++) {
        if (entry->pixel == TRANSPARENT)
            palette->transparent = palette->count;
        entry->index = palette->count;
        palette->pixels[palette->count++] = entry->pixel;
    }
}

bool palette_reuse(const struct palette *palette, struct histogram *histogram)
{
    for (struct histogram_entry *entry = histogram->entries;
         entry < histogram->entries + histogram->count; entry++) {
        for (entry->index = 0; palette->pixels[entry->index] != entry->pixel;)
            if (++entry->index == (uint32_t)palette->count)
                return false;
    }
    return true;
}

int palette_depth(const struct palette *palette)
{
    int depth = 2;
    while (1 << depth < palette->count)
        depth++;
    return depth;
}
