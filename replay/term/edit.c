/* Scrolling and erasing, with observers told before anything is lost. */
#include <stdlib.h>

#include "replay/term/state.h"

static void tell_departure(const struct term *term, const struct observers *observers,
                           struct departure departure)
{
    const struct row *row = departure.row;
    /* A log has no screens to tell apart. */
    enum term_event_kind kind = departure.grid == &term->grids[1] && !term->log.has_no_screen
                                    ? TERM_ALTERNATE_ROW_LEAVES
                                    : TERM_ROW_LEAVES;
    if (!(observers->kinds & kind))
        return;
    departure.from = row->departed;
    departure.to = departure.goes_on ? row->length : row_text_end(row);
    if (departure.from == 0 || departure.from < departure.to)
        observers_tell(observers,
                       &(struct term_event){kind, term->stamps.now, .departure = departure});
}

static void retire_at(struct term *term, const struct grid *grid, int y)
{
    struct row *row = grid->screen[y];
    if (term->watch.observers.kinds & (TERM_ROW_LEAVES | TERM_ALTERNATE_ROW_LEAVES))
        tell_departure(term, &term->watch.observers,
                       (struct departure){row, .goes_on = row->wrapped, grid, y});
    row->departed = row->length;
}

void edit_retire_row(void *user, struct row *row)
{
    struct term *term = user;
    tell_departure(term, &term->watch.observers, (struct departure){row, .goes_on = row->wrapped});
    row->departed = row->length;
}

/* Rows at the bottom that have only a background count only if no line can follow them. */
static void show_rows(const struct term *term, const struct observers *observers, bool alternate,
                      bool is_last)
{
    const struct grid *grid = &term->grids[alternate];
    int used = observers->kinds & (TERM_ROW_LEAVES | TERM_ALTERNATE_ROW_LEAVES) ? grid->rows : 0;
    for (; used > 0; used--) {
        const struct row *row = grid->screen[used - 1];
        if ((is_last ? row_styled_end(row, grid->cols) : row_text_end(row)) || row_slice_count(row))
            break;
    }
    for (int y = 0; y < used; y++) {
        const struct row *row = grid->screen[y];
        tell_departure(term, observers,
                       (struct departure){row, .goes_on = row->wrapped && y < used - 1, grid, y});
    }
}

void edit_show_rows(const struct term *term, const struct observers *observers, bool alternate)
{
    show_rows(term, observers, alternate, !alternate);
}

void edit_retire_screen(struct term *term)
{
    show_rows(term, &term->watch.observers, false, false);
}

void edit_retire_alternate(struct term *term)
{
    if (term->screen.alternate)
        show_rows(term, &term->watch.observers, true, false);
}

/* The lines above the cursor's count as having left, though they stay. */
void edit_retire_finished_rows(struct term *term)
{
    struct grid *grid = &term->grids[0];
    int end = term->screen.alternate ? 0 : line_first_row(grid, term->screen.cursor.y);
    for (int y = 0; y < end; y++) {
        retire_at(term, grid, y);
        grid->screen[y]->departed = MAX(grid->screen[y]->length, 1);
    }
}

void edit_scroll_away(struct term *term, int bottom)
{
    struct grid *grid = term->screen.grid;
    watch_before_scrolling(&term->watch, grid);
    retire_at(term, grid, 0);
    grid_scroll_into_history(grid, bottom, term->pen.bg);
}

void edit_erase(struct term *term, struct rect area)
{
    watch_before_destroying(&term->watch, term->screen.grid, area);
    grid_erase(term->screen.grid, area, term->pen.bg);
}

void edit_erase_sparing(struct term *term, struct rect area, unsigned protection)
{
    if (!protection || !term->has_protection) {
        edit_erase(term, area);
        return;
    }
    for (int y = area.top; y < area.bottom; y++) {
        const struct row *row = term->screen.grid->screen[y];
        for (int from = area.left, to; from < area.right; from = to + 1) {
            for (to = from; to < area.right && !(row_whole_style(row, to).protection & protection);)
                to = to < row->length ? to + 1 : area.right;
            if (to > from)
                edit_erase(term, (struct rect){from, y, to, y + 1});
        }
    }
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
    if (cursor_is_between_sides(term))
        shift_area(term, (struct rect){at.x, at.y, term->margins.right, at.y + 1}, count);
}

/* From that column to the right margin, if the cursor is within the margins. */
void edit_shift_columns(struct term *term, int from, int count)
{
    struct rect area = term->margins;
    int y = term->screen.cursor.y;
    area.left = from;
    if (cursor_is_between_sides(term) && y >= area.top && y < area.bottom)
        shift_area(term, area, count);
}

static void scroll_area(struct term *term, struct rect area, int up)
{
    struct grid *grid = term->screen.grid;
    int count = MIN(abs(up), area.bottom - area.top);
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
    if (leaves)
        watch_before_scrolling_off(&term->watch, grid, lost);
    else
        watch_before_destroying(&term->watch, grid, moves_cells ? area : lost);
    for (int y = lost.top; leaves && y < lost.bottom; y++)
        retire_at(term, grid, y);
    term->has_scrolled_alternate |= leaves && term->screen.alternate && !term->log.has_no_screen;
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
    edit_erase_sparing(term, area, term->spared);
}

const struct vt_handlers edit_handlers = {on_scroll, on_erase};
