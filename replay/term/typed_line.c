#include "replay/term/typed_line.h"

#include <limits.h>

#include "formats/base/text.h"
#include "replay/term/line.h"

struct input_start input_start_at(const struct grid *grid, struct point cursor)
{
    int first = line_first_row(grid, cursor.y);
    int64_t offset = cursor.x;
    for (int y = first; y < cursor.y; y++)
        offset += grid_row(grid, y)->length;
    return (struct input_start){grid_row(grid, first)->id, offset};
}

void typed_line_add(struct typed_line *typed, struct input_start start)
{
    if (typed->count > 0 && typed->starts[typed->count - 1].line == start.line)
        typed->count--;
    if (typed->count < MAX_INPUT_STARTS)
        typed->starts[typed->count++] = start;
}

static int find_row(const struct grid *grid, uint64_t id)
{
    for (int y = grid->rows - 1; y >= -grid->history_count; y--)
        if (grid_row(grid, y)->id == id)
            return y;
    return INT_MIN;
}

int typed_line_last_row(const struct typed_line *typed, const struct grid *grid)
{
    int y = typed->count > 0 ? find_row(grid, typed->starts[typed->count - 1].line) : INT_MIN;
    return y == INT_MIN ? y : line_last_row(grid, y);
}

static int64_t prompt_width(const struct typed_line *typed, const struct row *row)
{
    for (int i = 0; i < typed->count; i++)
        if (typed->starts[i].line == row->id)
            return typed->starts[i].offset;
    bool has_usual_continuation = row_text(row, 0) == '>' && row_text(row, 1) == ' ';
    return has_usual_continuation ? 2 : 0;
}

/* A right-hand prompt reaches the edge, and the shell has jumped over cells to get there. */
static int end_before_right_prompt(const struct row *row, int from, int cols)
{
    enum { MARGIN = 3 };
    int end = row_line_end(row);
    int widest = 0;
    for (int x = from, gap = 0; row_text_end(row) >= cols - MARGIN && x < row->length; x++) {
        gap = row->cells[x].char_id ? 0 : gap + 1;
        if (gap > widest) {
            widest = gap;
            end = x + 1 - gap;
        }
    }
    return end;
}

static void trim_end(struct buf *text, size_t start, const char *characters)
{
    while (text->length > start && strchr(characters, text->data[text->length - 1]))
        text->length--;
}

void typed_line_flag_rows(const struct typed_line *typed, struct grid *grid, int last)
{
    int first = typed->count > 0 ? find_row(grid, typed->starts[0].line) : INT_MIN;
    for (int y = first; first != INT_MIN && y <= last; y++)
        grid_row(grid, y)->is_typed = true;
}

uint32_t typed_line_read(const struct typed_line *typed, const struct grid *grid, int last,
                         struct buf *out)
{
    int first = typed->count > 0 ? find_row(grid, typed->starts[0].line) : INT_MIN;
    size_t start = out->length;
    uint32_t last_char_id = 0;
    int64_t skipped = 0;
    for (int y = first; first != INT_MIN && y <= last; y++) {
        const struct row *row = grid_row(grid, y);
        if (y == first || !grid_row(grid, y - 1)->wrapped)
            skipped = prompt_width(typed, row);
        int from = (int)MIN(skipped, row->length);
        int to = end_before_right_prompt(row, from, grid->cols);
        skipped -= from;
        row_write_text(row, from, MAX(from, to), out);
        for (int x = 0; x < row->length; x++)
            last_char_id = MAX(last_char_id, row->cells[x].char_id);
        if (!row->wrapped) {
            trim_end(out, start, " ");
            buf_add_char(out, '\n');
        }
    }
    trim_end(out, start, " \n");
    return last_char_id;
}

static bool is_grey(color value)
{
    enum { BRIGHT_BLACK = 8, FIRST_GREY = 232, ALL_CHANNELS = 0x010101 };
    color number = value & COLOR_VALUE;
    return value & COLOR_RGB ? number == (number & 0xff) * ALL_CHANNELS
                             : number == BRIGHT_BLACK || number >= FIRST_GREY;
}

size_t typed_line_measure_suggestion(const struct grid *grid, struct point cursor)
{
    const struct row *row = grid->screen[cursor.y];
    int from = cursor.x;
    int to = from;
    while (to < row->length && row->cells[to].char_id && is_grey(row_style(row, to).fg))
        to++;
    if (to == from || from == 0 || is_grey(row_style(row, from - 1).fg) ||
        row_text(row, to) != ' ' || row_text(row, to + 1) != ' ')
        return 0;
    struct buf text = {0};
    row_write_text(row, from, to, &text);
    text_trim_end(&text, " ");
    size_t length = text.length;
    buf_free(&text);
    return length;
}
