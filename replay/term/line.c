#include "replay/term/line.h"

#include <stdlib.h>

#include "replay/term/cluster.h"

/* Borders fill their rows too, but no secret is made of them. */
bool line_may_go_on(const struct grid *grid, int y)
{
    const struct row *row = grid_row(grid, y);
    return row->length == grid->cols && row->cells[grid->cols - 1].text - '!' <= '~' - '!' &&
           row_cell(grid_row(grid, y + 1), 0).text - '!' <= '~' - '!';
}

static bool goes_on(const struct line *line, const struct grid *grid, int y)
{
    return grid_row(grid, y)->wrapped || (line->joins_full_rows && line_may_go_on(grid, y));
}

void line_read(struct line *line, const struct grid *grid, int y)
{
    int first = y;
    int last = y;
    int reach = line_reach_in_rows(line, grid);
    int highest = GREATER(-grid->history_count, y - reach);
    int lowest = LESSER(grid->rows - 1, y + reach);
    while (first > highest && goes_on(line, grid, first - 1))
        first--;
    while (last < lowest && goes_on(line, grid, last))
        last++;
    line->grid = grid;
    line->first_row = first;
    line->last_row = last;
    line->text.length = line->on_screen = 0;
    for (y = first; y <= last; y++) {
        const struct row *row = grid_row(grid, y);
        row_write_text(row, 0, row_line_end(row), &line->text);
        if (y < 0)
            line->on_screen = line->text.length;
    }
    while (line->text.length > 0 && line->text.data[line->text.length - 1] == ' ')
        line->text.length--;
    line->on_screen = LESSER(line->on_screen, line->text.length);
    buf_string(&line->text);
}

const uint32_t *line_writes(struct line *line)
{
    size_t length = line->text.length;
    line->writes = mem_grow(line->writes, &line->writes_capacity, length, sizeof *line->writes);
    struct buf spelled = {0};
    size_t at = 0;
    for (int y = line->first_row; y <= line->last_row; y++) {
        const struct row *row = grid_row(line->grid, y);
        for (int x = 0; x < row->length && at < length; x++) {
            spelled.length = 0;
            bool ascii = row->cells[x].text - 1 < 0x7f;
            if (!ascii)
                cluster_write(&spelled, row->cells[x].text);
            for (size_t end = at + (ascii ? 1 : spelled.length); at < end; at++)
                line->writes[at] = row->cells[x].write;
        }
    }
    buf_free(&spelled);
    return line->writes;
}

micros line_time(const struct line *line)
{
    micros time = 0;
    for (int y = line->first_row; y <= line->last_row; y++)
        time = GREATER(time, grid_row(line->grid, y)->time);
    return time;
}

void line_free(struct line *line)
{
    buf_free(&line->text);
    free(line->writes);
    *line = (struct line){0};
}
