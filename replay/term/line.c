#include "replay/term/line.h"

#include <stdlib.h>

void line_begin(struct line *line, const struct grid *grid, int first_row)
{
    line->grid = grid;
    line->first_row = line->last_row = first_row;
    line->text.length = line->on_screen = line->part_count = 0;
    line->has_char_ids = false;
}

void line_add(struct line *line, int y, int from, int to)
{
    const struct row *row = grid_row(line->grid, y);
    if (line->part_count == line->part_capacity)
        line->parts =
            mem_grow(line->parts, &line->part_capacity, line->part_count + 1, sizeof *line->parts);
    line->parts[line->part_count++] = (struct line_part){row, from, to, line->text.length};
    line->last_row = y;
    row_write_text(row, from, to, &line->text);
    if (y < 0)
        line->on_screen = line->text.length;
}

void line_end(struct line *line)
{
    while (line->text.length > 0 && line->text.data[line->text.length - 1] == ' ')
        line->text.length--;
    line->on_screen = MIN(line->on_screen, line->text.length);
    buf_string(&line->text);
}

int line_last_row(const struct grid *grid, int y)
{
    int last = y;
    while (last < grid->rows - 1 && grid_row(grid, last)->wrapped &&
           (last - y) * grid->cols <= LINE_REACH)
        last++;
    return last;
}

int line_first_row(const struct grid *grid, int y)
{
    int first = y;
    while (first > -grid->history_count && grid_row(grid, first - 1)->wrapped &&
           (y - first) * grid->cols <= LINE_REACH)
        first--;
    return first;
}

void line_read(struct line *line, const struct grid *grid, int y)
{
    int first = line_first_row(grid, y);
    int last = line_last_row(grid, y);
    line_begin(line, grid, first);
    for (y = first; y <= last; y++)
        line_add(line, y, 0, row_line_end(grid_row(grid, y)));
    line_end(line);
}

void grid_each_line(const struct grid *grid,
                    void (*visit)(void *user, const struct grid *grid, int first, int last),
                    void *user)
{
    for (int first = -grid->history_count, last; first < grid->rows; first = last + 1) {
        last = line_last_row(grid, first);
        visit(user, grid, first, last);
    }
}

const uint32_t *line_char_ids(struct line *line)
{
    if (line->has_char_ids)
        return line->char_ids;
    line->has_char_ids = true;
    size_t length = line->text.length;
    line->char_ids =
        mem_grow(line->char_ids, &line->char_ids_capacity, length, sizeof *line->char_ids);
    size_t at = 0;
    for (const struct line_part *part = line->parts; part < line->parts + line->part_count; part++)
        for (int x = part->from; x < part->to && at < length; x++)
            for (size_t end = at + row_bytes_of_cell(part->row, x); at < end; at++)
                line->char_ids[at] = part->row->cells[x].char_id;
    return line->char_ids;
}

micros line_time(const struct line *line)
{
    micros time = 0;
    for (int y = line->first_row; y <= line->last_row; y++)
        time = MAX(time, grid_row(line->grid, y)->time);
    return time;
}

void line_free(struct line *line)
{
    buf_free(&line->text);
    free(line->parts);
    free(line->char_ids);
    *line = (struct line){0};
}
