/* Scrolling and erasing, with observers told before anything is lost. */
#include <stdlib.h>

#include "replay/term/state.h"

static void tell_departure(struct term *term, enum term_event_kind kind, const struct row *row,
                           bool goes_on)
{
    struct departure departure = {row, row->departed, goes_on ? row->length : row_text_end(row),
                                  goes_on};
    if (departure.from == 0 || departure.from < departure.to)
        observers_tell(&term->watch.observers,
                       &(struct term_event){kind, term->stamps.now, .departure = departure});
}

static bool anyone_follows(const struct term *term, enum term_event_kind kind)
{
    return term->watch.observers.kinds & kind;
}

void edit_retire_row(void *user, struct row *row)
{
    if (anyone_follows(user, TERM_ROW_LEAVES))
        tell_departure(user, TERM_ROW_LEAVES, row, row->wrapped);
    row->departed = row->length;
}

static void retire_grid(struct term *term, enum term_event_kind kind, const struct grid *grid)
{
    int used = anyone_follows(term, kind) ? grid->rows : 0;
    while (used > 0 && row_text_end(grid->screen[used - 1]) == 0)
        used--;
    for (int y = 0; y < used; y++)
        tell_departure(term, kind, grid->screen[y], grid->screen[y]->wrapped && y < used - 1);
}

void edit_retire_screen(struct term *term)
{
    retire_grid(term, TERM_ROW_LEAVES, &term->grids[0]);
}

void edit_retire_alternate(struct term *term)
{
    if (term->screen.alternate)
        retire_grid(term, TERM_ALTERNATE_ROW_LEAVES, &term->grids[1]);
}

/* The lines above the cursor's count as having left, though they stay. */
void edit_retire_finished_rows(struct term *term)
{
    struct grid *grid = &term->grids[0];
    int end = term->screen.alternate ? 0 : line_first_row(grid, term->screen.cursor.y);
    for (int y = 0; y < end; y++) {
        edit_retire_row(term, grid->screen[y]);
        grid->screen[y]->departed = GREATER(grid->screen[y]->length, 1);
    }
}

void edit_scroll_away(struct term *term, int bottom)
{
    struct grid *grid = term->screen.grid;
    watch_before_scrolling(&term->watch, grid);
    edit_retire_row(term, grid->screen[0]);
    grid_scroll_into_history(grid, bottom, term->pen.bg);
}

void edit_erase(struct term *term, struct rect area)
{
    watch_before_destroying(&term->watch, term->screen.grid, area);
    grid_erase(term->screen.grid, area, term->pen.bg);
}

void edit_clear_screen(struct term *term)
{
    state_notify(term, TERM_CLEARING);
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
    if (term->screen.alternate)
        edit_retire_alternate(term);
    else
        edit_retire_screen(term);
    grid_scroll(term->screen.grid, whole_screen(term), term->screen.grid->rows, term->pen.bg);
}

static void shift_area(struct term *term, struct rect area, int left)
{
    watch_before_destroying(&term->watch, term->screen.grid, area);
    grid_shift(term->screen.grid, area, left, term->pen.bg);
}

/* libvterm ignores ICH and DCH above and below the scroll region; terminals do not. */
void edit_shift(struct term *term, int count)
{
    struct point at = term->screen.cursor;
    if (at.x >= term->margins.left && at.x < term->margins.right)
        shift_area(term, (struct rect){at.x, at.y, term->margins.right, at.y + 1}, count);
}

static void scroll_area(struct term *term, struct rect area, int up)
{
    struct grid *grid = term->screen.grid;
    int count = LESSER(abs(up), area.bottom - area.top);
    bool leaves = up > 0 && area.left == 0 && area.right == grid->cols && !term->deleting_lines;
    if (leaves && area.top == 0 && !term->screen.alternate) {
        for (; count > 0; count--)
            edit_scroll_away(term, area.bottom);
        return;
    }
    struct rect lost = area;
    if (up > 0)
        lost.bottom = area.top + count;
    else
        lost.top = area.bottom - count;
    bool moves_cells = area.right - area.left < grid->cols;
    watch_before_destroying(&term->watch, grid, moves_cells ? area : lost);
    for (int y = lost.top; leaves && y < lost.bottom; y++) {
        if (!term->screen.alternate)
            edit_retire_row(term, grid->screen[y]);
        else if (anyone_follows(term, TERM_ALTERNATE_ROW_LEAVES))
            tell_departure(term, TERM_ALTERNATE_ROW_LEAVES, grid->screen[y],
                           grid->screen[y]->wrapped);
    }
    term->has_scrolled_alternate |= leaves && term->screen.alternate;
    grid_scroll(grid, area, up, term->pen.bg);
}

static void on_scroll(void *user, struct rect area, int up, int left)
{
    if (up)
        scroll_area(user, area, up);
    else if (left)
        shift_area(user, area, left);
}

static void on_erase(void *user, struct rect area)
{
    struct term *term = user;
    /* With a wrap pending, the cursor is past the character that it sits on. */
    if (term->wrap_pending && area.top == term->screen.cursor.y && area.left > 0)
        area.left++;
    edit_erase(term, area);
}

const struct vt_handlers edit_handlers = {on_scroll, on_erase};
