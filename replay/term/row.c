/*
 * Styles and long clusters are only ever appended to a row's tables. When a table
 * is full, what no cell uses any more is dropped, and it grows if that left it
 * over half full. So neither needs a search, and both stay as small as the row.
 */
#include "replay/term/row.h"

#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/term/cell_groups.h"

enum { MAX_STYLES = 2047, CELL_BATCH = 16 };

_Static_assert(MAX_STYLES >= 2 * MAX_SCREEN_SIDE,
               "a table with a style for each cell is half full");

struct row *row_new(void)
{
    return mem_alloc(1, sizeof(struct row));
}

void row_free(struct row *row)
{
    if (!row)
        return;
    row_drop_extras(row);
    free(row->cells);
    free(row->styles);
    free(row->codes);
    free(row);
}

void row_empty(struct row *row, color fill)
{
    row->length = row->style_count = row->code_count = row->departed = row->exposed_to = 0;
    row->wrapped = row->is_typed = row->unseen = row->report_departure = false;
    if (row->extras)
        row_drop_extras(row);
    row->fill = fill;
    row->time = row->log_line = 0;
}

void row_reserve(struct row *row, int cells, int styles, int codes)
{
    if (cells > row->capacity) {
        row->capacity = (cells + CELL_BATCH - 1) / CELL_BATCH * CELL_BATCH;
        row->cells = mem_resize(row->cells, row->capacity, sizeof *row->cells);
    }
    if (styles > row->style_capacity) {
        row->style_capacity = styles;
        row->styles = mem_resize(row->styles, styles, sizeof *row->styles);
    }
    if (codes > row->code_capacity) {
        row->code_capacity = codes;
        row->codes = mem_resize(row->codes, codes, sizeof *row->codes);
    }
}

static void make_room_for_style(struct row *row)
{
    uint16_t moved_to[MAX_STYLES + 1];
    memset(moved_to, 0, (row->style_count + 1) * sizeof *moved_to);
    for (int x = 0; x < row->length; x++)
        moved_to[row->cells[x].style] = 1;
    int kept = 0;
    for (int i = 1; i <= row->style_count; i++) {
        if (!moved_to[i])
            continue;
        row->styles[kept++] = row->styles[i - 1];
        moved_to[i] = kept;
    }
    moved_to[0] = 0;
    for (int x = 0; x < row->length; x++)
        row->cells[x].style = moved_to[row->cells[x].style];
    row->style_count = kept;
    row_reserve(row, 0, MIN(2 * kept + row->length / 4 + 4, MAX_STYLES), 0);
}

/* The number holds only until the next call. */
static inline uint32_t number_style(struct row *row, const struct style *style)
{
    if (style_is_default(style))
        return 0;
    if (row->style_count > 0 && style_equal(&row->styles[row->style_count - 1], style))
        return row->style_count;
    if (row->style_count == row->style_capacity)
        make_room_for_style(row);
    row->styles[row->style_count++] = *style;
    return row->style_count;
}

static void make_room_for_cluster(struct row *row)
{
    uint32_t *kept = mem_alloc(row->code_capacity, sizeof *kept);
    int count = 0;
    for (int x = 0; x < row->length; x++) {
        struct cell *cell = &row->cells[x];
        if (cell->text < FIRST_LONG_CLUSTER)
            continue;
        const uint32_t *stored = row->codes + cell->text - FIRST_LONG_CLUSTER;
        memcpy(kept + count, stored, (1 + *stored) * sizeof *stored);
        cell->text = FIRST_LONG_CLUSTER + count;
        count += 1 + (int)*stored;
    }
    free(row->codes);
    row->codes = kept;
    row->code_count = count;
    row_reserve(row, 0, 0, 2 * (count + 1 + MAX_CLUSTER_CODES));
}

static uint32_t number_cluster(struct row *row, const struct cluster *text)
{
    if (text->count < 2)
        return text->count ? text->codes[0] : CELL_TAIL;
    if (row->code_count + 1 + (int)text->count > row->code_capacity)
        make_room_for_cluster(row);
    uint32_t *stored = row->codes + row->code_count;
    *stored = text->count;
    memcpy(stored + 1, text->codes, text->count * sizeof *stored);
    row->code_count += 1 + (int)text->count;
    return FIRST_LONG_CLUSTER + (stored - row->codes);
}

void row_read_cluster(const struct row *row, int x, struct cluster *text)
{
    uint32_t code = row_text(row, x);
    text->count = code != CELL_TAIL;
    text->codes[0] = code;
    if (code >= FIRST_LONG_CLUSTER) {
        const uint32_t *stored = row->codes + code - FIRST_LONG_CLUSTER;
        text->count = *stored;
        memcpy(text->codes, stored + 1, *stored * sizeof *stored);
    }
}

uint64_t row_hash_cell(const struct row *row, int x)
{
    struct style style = row_style(row, x);
    if (row_text(row, x) == ' ' && style_is_default(&style))
        return 0;
    struct cluster text;
    row_read_cluster(row, x, &text);
    return cluster_hash(&text) ^ mem_hash(&style, sizeof style);
}

int row_styled_end(const struct row *row, int cols)
{
    if (row->fill != COLOR_DEFAULT && row->length < cols)
        return cols;
    int end = row->length;
    while (end > 0 && row->cells[end - 1].text == ' ' && row->cells[end - 1].style == 0)
        end--;
    return end;
}

/* Returns how many of the cells it copied before the first that is not ASCII. */
static int copy_ascii(const struct cell *cells, int count, char *text)
{
    int x = 0;
    while (x + CELL_GROUP <= count && narrow_if_ascii(cells + x, text + x))
        x += CELL_GROUP;
    int last = count - CELL_GROUP;
    if (x > last && last >= 0 && narrow_if_ascii(cells + last, text + last))
        return count;
    for (; x < count && cells[x].text != CELL_TAIL && cells[x].text < 0x80; x++)
        text[x] = (char)cells[x].text;
    return x;
}

void row_write_text(const struct row *row, int from, int to, struct buf *out)
{
    int stored = MIN(to, row->length);
    for (int x = from; x < stored;) {
        int copied = copy_ascii(row->cells + x, stored - x, buf_reserve(out, stored - x));
        out->length += copied;
        struct cluster text;
        for (x += copied;
             x < stored && (row->cells[x].text == CELL_TAIL || row->cells[x].text >= 0x80); x++) {
            row_read_cluster(row, x, &text);
            cluster_write(out, &text);
        }
    }
    if (to > stored)
        buf_add_repeated(out, ' ', to - MAX(from, stored));
}

bool row_sketch(const struct row *row, char *sketch)
{
    const struct cell *cells = row->cells;
    int last = row->length - CELL_GROUP;
    bool is_ascii = true;
    for (int x = 0; last < 0 && x < row->length; x++) {
        sketch[x] = (char)MIN((uint32_t)cells[x].text, UINT8_MAX);
        is_ascii &= cells[x].text != CELL_TAIL && cells[x].text < 0x80;
    }
    for (int x = 0; x < last; x += CELL_GROUP)
        is_ascii &= narrow_if_ascii(cells + x, sketch + x);
    return last < 0 ? is_ascii : narrow_if_ascii(cells + last, sketch + last) && is_ascii;
}

/* Makes room for the cells. The caller fills them before the row is used again. */
static inline struct cell *reserve_cells(struct row *row, int x, int count)
{
    if (x + count > row->capacity)
        row_reserve(row, x + count, 0, 0);
    row->length = MAX(row->length, x + count);
    return row->cells + x;
}

void row_put_ascii(struct row *row, int x, const char *text, int count, uint32_t first_char_id,
                   const struct style *style)
{
    uint32_t number = number_style(row, style);
    struct cell *cells = reserve_cells(row, x, count);
    if (count < CELL_GROUP) {
        for (int i = 0; i < count; i++)
            cells[i] = (struct cell){(unsigned char)text[i], number, first_char_id + i};
        return;
    }
    /* The last group overlaps the one before it. */
    int last = count - CELL_GROUP;
    for (int i = 0; i < last; i += CELL_GROUP)
        widen_ascii(text + i, (struct cell){0, number, first_char_id + i}, cells + i);
    widen_ascii(text + last, (struct cell){0, number, first_char_id + last}, cells + last);
}

void row_put(struct row *row, int x, const struct cluster *text, uint32_t char_id,
             const struct style *style)
{
    row_put_code(row, x, number_cluster(row, text), 1, char_id, style);
}

void row_put_code(struct row *row, int x, uint32_t code, int count, uint32_t first_char_id,
                  const struct style *style)
{
    struct cell cell = {code, number_style(row, style), first_char_id};
    struct cell *cells = reserve_cells(row, x, count);
    for (int i = 0; i < count; i++, cell.char_id++)
        cells[i] = cell;
}

void row_fill(struct row *row, int from, int to, char text, color bg)
{
    const struct cell cell = {text, number_style(row, &(struct style){.bg = bg}), 0};
    struct cell *cells = reserve_cells(row, from, to - from);
    for (int i = 0; i < to - from; i++)
        cells[i] = cell;
}

void row_copy_cell(struct row *row, int x, const struct row *source, int source_x)
{
    struct cluster text;
    struct style style = row_whole_style(source, source_x);
    if (style.link)
        style.link = row_number_link(row, row_link(source, source_x));
    row_read_cluster(source, source_x, &text);
    row_put(row, x, &text, source_x < source->length ? source->cells[source_x].char_id : 0, &style);
}

void row_extend(struct row *row, int length)
{
    if (length > row->length)
        row_fill(row, row->length, length, ' ', row->fill);
}

size_t row_bytes_of_cell(const struct row *row, int x)
{
    uint32_t code = row->cells[x].text;
    if (code < 0x80)
        return code != CELL_TAIL;
    struct cluster text;
    row_read_cluster(row, x, &text);
    size_t bytes = 0;
    for (uint32_t i = 0; i < text.count; i++)
        bytes += text_code_length(text.codes[i]);
    return bytes;
}

int row_append_ascii(struct row *row, const struct row *source, int source_x, int max)
{
    const struct cell *from = source->cells + source_x;
    int count = 0;
    while (!source->extras && count < max && from[count].style == from[0].style &&
           from[count].text < 0x80 && from[count].text != CELL_TAIL &&
           from[count].text != CELL_MASK)
        count++;
    count -= count > 0 && row_is_right_half(source, source_x + count);
    if (count == 0)
        return 0;
    struct style style = row_whole_style(source, source_x);
    uint32_t number = number_style(row, &style);
    struct cell *to = reserve_cells(row, row->length, count);
    memcpy(to, from, count * sizeof *to);
    for (int i = 0; number != from[0].style && i < count; i++)
        to[i].style = number;
    return count;
}
