/*
 * kitty's Unicode placeholders. The character's colour names an image, and its marks the row and
 * the column of it that the cell shows. Without marks it goes on from the cell before.
 */
#include "replay/term/state.h"

/* The protocol numbers these 297 marks in order. Returns -1 for any other. */
static int number_of_mark(uint32_t code)
{
    static const struct {
        uint32_t first;
        int count;
    } runs[] = {{0x305, 1},   {0x30d, 1},   {0x30e, 1},  {0x310, 1},   {0x312, 1},   {0x33d, 3},
                {0x346, 1},   {0x34a, 3},   {0x350, 3},  {0x357, 1},   {0x35b, 1},   {0x363, 13},
                {0x483, 5},   {0x592, 4},   {0x597, 3},  {0x59c, 6},   {0x5a8, 2},   {0x5ab, 2},
                {0x5af, 1},   {0x5c4, 1},   {0x610, 8},  {0x657, 5},   {0x65d, 2},   {0x6d6, 7},
                {0x6df, 4},   {0x6e4, 1},   {0x6e7, 2},  {0x6eb, 2},   {0x730, 1},   {0x732, 2},
                {0x735, 2},   {0x73a, 1},   {0x73d, 1},  {0x73f, 3},   {0x743, 1},   {0x745, 1},
                {0x747, 1},   {0x749, 2},   {0x7eb, 7},  {0x7f3, 1},   {0x816, 4},   {0x81b, 9},
                {0x825, 3},   {0x829, 5},   {0x951, 1},  {0x953, 2},   {0xf82, 2},   {0xf86, 2},
                {0x135d, 3},  {0x17dd, 1},  {0x193a, 1}, {0x1a17, 1},  {0x1a75, 8},  {0x1b6b, 1},
                {0x1b6d, 7},  {0x1cd0, 3},  {0x1cda, 2}, {0x1ce0, 1},  {0x1dc0, 2},  {0x1dc3, 7},
                {0x1dcb, 2},  {0x1dd1, 22}, {0x1dfe, 1}, {0x20d0, 2},  {0x20d4, 4},  {0x20db, 2},
                {0x20e1, 1},  {0x20e7, 1},  {0x20e9, 1}, {0x20f0, 1},  {0x2cef, 3},  {0x2de0, 32},
                {0xa66f, 1},  {0xa67c, 2},  {0xa6f0, 2}, {0xa8e0, 18}, {0xaab0, 1},  {0xaab2, 2},
                {0xaab7, 2},  {0xaabe, 2},  {0xaac1, 1}, {0xfe20, 7},  {0x10a0f, 1}, {0x10a38, 1},
                {0x1d185, 5}, {0x1d1aa, 4}, {0x1d242, 3}};
    int number = 0;
    for (size_t i = 0; i < COUNT_OF(runs) && code >= runs[i].first; number += runs[i++].count)
        if (code < runs[i].first + runs[i].count)
            return number + (int)(code - runs[i].first);
    return -1;
}

/* The newest. A third mark has the highest byte of the id, which is too late to wait for. */
static const struct placement *find_placement(const struct term *term)
{
    const struct image_store *store = &term->image_store;
    uint32_t id = term->pen.underline_color & COLOR_VALUE;
    for (size_t i = store->placement_count; i-- > 0;) {
        const struct placement *placement = &store->placements[i];
        if (placement->is_virtual && (!id || (placement->id & COLOR_VALUE) == id) &&
            (image_store_image(store, placement->image)->id & COLOR_VALUE) ==
                (term->pen.fg & COLOR_VALUE))
            return placement;
    }
    return NULL;
}

static struct image_slice *slice_ending_at(const struct row *row, int x, uint32_t placement)
{
    for (size_t i = 0; i < row_slice_count(row); i++)
        if (row->extras->slices[i].to == x && row->extras->slices[i].placement == placement)
            return &row->extras->slices[i];
    return NULL;
}

void placeholder_show(struct term *term)
{
    static const struct cluster space = {1, {' '}};
    const struct cluster *text = &term->last_printed;
    struct row *row = term->screen.grid->screen[term->screen.cursor.y];
    int x = term->screen.cursor.x - !term->wrap_pending;
    if (x < 0 || x >= row->length)
        return;
    struct style style = row_whole_style(row, x);
    row_put(row, x, &space, row->cells[x].char_id, &style);
    if (row->extras)
        row_cut_slices(row, x, x + 1);
    const struct placement *placement = find_placement(term);
    if (!placement)
        return;
    struct image_slice *before = slice_ending_at(row, x, placement->serial);
    int line = text->count > 1 ? number_of_mark(text->codes[1]) : before ? before->line : 0;
    before = before && before->line == line ? before : NULL;
    int column = text->count > 2 ? number_of_mark(text->codes[2]) : before ? x - before->left : 0;
    if (before && before->left == x - column)
        before->to++;
    else if (line >= 0 && column >= 0 && column <= x)
        row_add_slice(row, (struct image_slice){placement->serial, x - column, x, x + 1, line,
                                                .is_cellular = true, .is_named = true});
}
