/* The moves that printing and modes need too, and the margins and tab stops that bound moves. */
#include "replay/term/state.h"

enum { TAB_WIDTH = 8 };

void cursor_index(struct term *term)
{
    cursor_begin_move(term);
    /* libvterm would scroll between the side margins from outside them. */
    if (term->screen.cursor.y == term->margins.bottom - 1 && !cursor_is_between_sides(term))
        return;
    /* Not LF, which newline mode would change. */
    vt_run(term->vt, &term->screen.cursor, term->modes & MODE_NEWLINE ? "\033D" : "\n",
           term->modes & MODE_NEWLINE ? 2 : 1);
}

static bool wraps_back(const struct term *term)
{
    int y = term->screen.cursor.y;
    return term->modes & MODE_REVERSE_WRAP_ANYWHERE ||
           (y > term->margins.top && term->screen.grid->screen[y - 1]->wrapped);
}

void cursor_back(struct term *term, int count)
{
    struct point *cursor = &term->screen.cursor;
    struct rect margins = term->margins;
    bool may_wrap = term->modes & MODE_AUTOWRAP &&
                    term->modes & (MODE_REVERSE_WRAP | MODE_REVERSE_WRAP_ANYWHERE);
    count -= may_wrap && term->wrap_pending;
    cursor_begin_move(term);
    for (;;) {
        int steps = MIN(count, cursor->x - (cursor->x >= margins.left ? margins.left : 0));
        cursor->x -= steps;
        count -= steps;
        if (count-- == 0 || !may_wrap || !wraps_back(term))
            return;
        int above = cursor->y == margins.top ? margins.bottom - 1 : MAX(cursor->y - 1, 0);
        *cursor = (struct point){margins.right - 1, above};
    }
}

void cursor_home(struct term *term)
{
    cursor_begin_move(term);
    vt_runf(term->vt, NULL, "\033[H");
    term->screen.cursor = vt_cursor(term->vt);
}

void cursor_set_margins(struct term *term, struct rect margins)
{
    term->margins = margins;
    vt_runf(term->vt, NULL, "\033[%d;%dr\033[%d;%ds", margins.top + 1, margins.bottom,
            margins.left + 1, margins.right);
}

/* libvterm's tabs run past the right margin. */
void cursor_tab(struct term *term, const char *control, size_t length)
{
    struct point *cursor = &term->screen.cursor;
    bool is_bounded = cursor->x < term->margins.right;
    vt_run(term->vt, cursor, control, length);
    if (is_bounded)
        cursor->x = MIN(cursor->x, term->margins.right - 1);
}

void tabs_reset(struct term *term)
{
    for (int x = 0; x < MAX_SCREEN_SIDE; x++)
        term->tab_stops[x] = x % TAB_WIDTH == 0;
}

/* A stop in the first or the last column makes no difference. */
bool tabs_are_usual(const struct term *term)
{
    for (int x = 1; x < term->screen.grid->cols - 1; x++)
        if (term->tab_stops[x] != (x % TAB_WIDTH == 0))
            return false;
    return true;
}

void tabs_write(const struct term *term, struct buf *out)
{
    buf_add_string(out, "\033[3g");
    for (int x = 1; x < term->screen.grid->cols - 1; x++)
        if (term->tab_stops[x])
            buf_printf(out, "\033[%dG\033H", x + 1);
}

void tabs_send(struct term *term)
{
    term->scratch.length = 0;
    tabs_write(term, &term->scratch);
    vt_run(term->vt, NULL, term->scratch.data, term->scratch.length);
}
