#include "replay/term/line_watch.h"

struct line *line_event_line(struct line_event *line_event)
{
    if (!line_event->is_read)
        line_read(line_event->line, line_event->grid, line_event->y);
    line_event->is_read = true;
    return line_event->line;
}

/* Reports the line that row y is part of, and returns its last row. */
static int report(struct line_watch *watch, struct grid *grid, int y,
                  enum line_end_reason end_reason)
{
    struct row **rows = grid->screen;
    int first = y;
    int last = rows[y]->wrapped ? line_last_row(grid, y) : y;
    while (first > 0 && rows[first - 1]->wrapped && (y - first) * grid->cols <= LINE_REACH)
        first--;
    struct line_event line_event = {grid,
                                    end_reason,
                                    first,
                                    last,
                                    first,
                                    last,
                                    .y = y,
                                    .line = &watch->line,
                                    .is_scrolled_off = watch->is_scrolling_off};
    while (line_event.first_changed <= last && !rows[line_event.first_changed]->unseen)
        line_event.first_changed++;
    while (line_event.last_changed > line_event.first_changed &&
           !rows[line_event.last_changed]->unseen)
        line_event.last_changed--;
    observers_tell(&watch->observers,
                   &(struct term_event){TERM_LINE, grid->stamps->now, .line = &line_event});

    enum line_interest interest =
        end_reason == LINE_BEING_DESTROYED ? RECALL_NEVER : line_event.interest;
    bool until_gone = interest == RECALL_WHEN_GONE;
    /* An endless line would be read whole each time that one of its rows left. */
    bool is_endless = until_gone && line_event_line(&line_event)->first_row <= -grid->rows;
    for (y = first; y <= last; y++) {
        rows[y]->unseen = false;
        rows[y]->report_departure = until_gone && !(is_endless && rows[y]->wrapped);
        rows[y]->exposed_to = interest == RECALL_NEVER ? 0 : rows[y]->length;
    }
    return last;
}

void watch_changes(struct line_watch *watch, struct grid *grid)
{
    for (int y = 0; watch_is_on(watch) && y < grid->rows; y++)
        if (grid->screen[y]->unseen)
            y = report(watch, grid, y, LINE_SHOWN);
}

void watch_review(struct line_watch *watch, struct grid *grid)
{
    for (int y = 0; watch_is_on(watch) && y < grid->rows; y++)
        y = report(watch, grid, y, LINE_STANDING);
}

void watch_forget(struct grid *grid)
{
    for (int y = 0; y < grid->rows; y++) {
        grid->screen[y]->unseen = true;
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

static bool is_exposed(const struct grid *grid, int x, int y)
{
    for (int first = y; grid->screen[y]->exposed_to <= x; x = 0, y++)
        if (!grid->screen[y]->wrapped || y == grid->rows - 1 ||
            (y - first) * grid->cols > LINE_REACH)
            return false;
    return true;
}

void watch_before_destroying(struct line_watch *watch, struct grid *grid, struct rect area)
{
    for (int y = area.top; watch_is_on(watch) && y < area.bottom; y++)
        if (has_text(grid->screen[y], area.left, area.right) && is_exposed(grid, area.left, y))
            report(watch, grid, y, LINE_BEING_DESTROYED);
}

void watch_before_scrolling_off(struct line_watch *watch, struct grid *grid, struct rect area)
{
    watch->is_scrolling_off = true;
    watch_before_destroying(watch, grid, area);
    watch->is_scrolling_off = false;
}

void watch_before_scrolling(struct line_watch *watch, struct grid *grid)
{
    const struct row *top = grid->screen[0];
    if (watch_is_on(watch) && (top->unseen || top->report_departure))
        report(watch, grid, 0, LINE_SCROLLING_AWAY);
}
