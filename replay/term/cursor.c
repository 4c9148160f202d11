/* The moves that printing and modes need too, and the margins and tab stops that bound moves. */
#include "replay/term/state.h"

enum { TAB_WIDTH = 8 };

void cursor_index(struct term *term)
{
    cursor_begin_move(term);
    /* Not LF, which newline mode would change. */
    vt_run(term->vt, &term->screen.cursor, term->modes & MODE_NEWLINE ? "\033D" : "\n",
           term->modes & MODE_NEWLINE ? 2 : 1);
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
