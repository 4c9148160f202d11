#include "replay/term/watch.h"

static void report(struct watch *watch, struct grid *grid, int y, enum line_fate fate)
{
    struct line *line = &watch->line;
    line_read(line, grid, y);
    enum line_interest interest = watch->watcher(watch->user, line, fate);
    if (fate == LINE_BEING_DESTROYED)
        interest = RECALL_NEVER;
    for (y = GREATER(line->first_row, 0); y <= line->last_row; y++) {
        struct row *row = grid->screen[y];
        row->untested = false;
        row->report_departure =
            interest == RECALL_WHEN_GONE && (line->first_row > -grid->rows || !row->wrapped);
        row->exposed_to = interest == RECALL_NEVER ? 0 : row->length;
    }
}

void watch_changes(struct watch *watch, struct grid *grid)
{
    for (int y = 0; watch->watcher && y < grid->rows; y++)
        if (grid->screen[y]->untested)
            report(watch, grid, y, LINE_SHOWN);
}

void watch_forget(struct grid *grid)
{
    for (int y = 0; y < grid->rows; y++) {
        grid->screen[y]->untested = true;
        grid->screen[y]->exposed_to = grid->screen[y]->length;
    }
}

static bool has_text(const struct row *row, int from, int to)
{
    for (int x = from; x < to && x < row->length; x++)
        if (row->cells[x].text != ' ')
            return true;
    return false;
}

static bool is_exposed(const struct watch *watch, const struct grid *grid, int x, int y)
{
    int lowest = LESSER(grid->rows - 1, y + line_reach_in_rows(&watch->line, grid));
    for (; grid->screen[y]->exposed_to <= x; x = 0, y++)
        if (!grid->screen[y]->wrapped || y == lowest)
            return false;
    return true;
}

void watch_before_destroying(struct watch *watch, struct grid *grid, struct rect area)
{
    for (int y = area.top; watch->watcher && y < area.bottom; y++)
        if (has_text(grid->screen[y], area.left, area.right) &&
            is_exposed(watch, grid, area.left, y))
            report(watch, grid, y, LINE_BEING_DESTROYED);
}

void watch_before_scrolling(struct watch *watch, struct grid *grid)
{
    const struct row *top = grid->screen[0];
    if (watch->watcher && (top->untested || top->report_departure))
        report(watch, grid, 0, LINE_SCROLLING_AWAY);
}
