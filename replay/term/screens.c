/* Changes to the whole terminal: starting, resetting and resizing. */
#include "replay/term/reflow.h"
#include "replay/term/state.h"

void screens_start_vt(struct term *term)
{
    const struct grid *grid = term->screen.grid;
    vt_free(term->vt);
    term->vt = vt_new((struct size){grid->cols, grid->rows}, &edit_handlers, term);
    if (!tabs_are_usual(term))
        tabs_send(term);
    modes_send(term);
    cursor_set_margins(term, term->margins);
}

void screens_start(struct term *term)
{
    struct screen *screen = &term->screen;
    screen->grid = &term->grids[0];
    screen->cursor = (struct point){0, 0};
    screen->cursor_visible = true;
    screen->cursor_shape = CURSOR_BLOCK;
    screen->alternate = screen->reverse_video = false;
    memset(screen->colors, 0, sizeof screen->colors);
    memset(term->saved, 0, sizeof term->saved);
    term->pen = (struct style){0};
    term->charsets = (struct charsets){0};
    term->modes = MODES_AT_START;
    term->keyboard = (struct keyboard){0};
    term->margins = whole_screen(term);
    term->wrap_pending = false;
    term->single_shift = 0;
    term->has_protection = term->has_steady_cursor = false;
    term->saved_modes = 0;
    memset(term->link, 0, sizeof term->link);
    tabs_reset(term);
    screens_start_vt(term);
}

void screens_reset(struct term *term)
{
    if (term->screen.alternate)
        state_notify(term, TERM_LEAVING_ALTERNATE);
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
    edit_retire_alternate(term);
    edit_retire_screen(term);
    for (int i = 0; i < 2; i++)
        grid_wipe(&term->grids[i], COLOR_DEFAULT);
    screens_start(term);
}

static void resize_grid(struct term *term, int index, struct size size)
{
    /* The hidden main screen follows the cursor that will come back to it. */
    bool active = index == term->screen.alternate;
    struct saved_cursor *saved = &term->saved[index];
    struct point *cursor = active ? &term->screen.cursor : &saved->at;
    cursor->x += active && term->wrap_pending;
    if (index == 0)
        grid_reflow(&term->grids[0], size, cursor, edit_retire_row, term);
    else
        grid_crop(&term->grids[1], size, cursor);
    if (active)
        term->wrap_pending = cursor->x >= size.cols;
    cursor->x = MIN(cursor->x, size.cols - 1);
    saved->at = (struct point){MIN(saved->at.x, size.cols - 1), MIN(saved->at.y, size.rows - 1)};
}

/* Resizing libvterm corrupts its memory in several ways, so a new one takes over. */
void screens_resize(struct term *term, struct size size)
{
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
    int first_lost = MIN(term->screen.grid->cols - 1, size.cols);
    if (tabs_are_usual(term))
        tabs_reset(term);
    else
        memset(term->tab_stops + first_lost, false, MAX_SCREEN_SIDE - first_lost);
    resize_grid(term, 0, size);
    resize_grid(term, 1, size);
    term->margins = whole_screen(term);
    term->last_printed.count = 0;
    screens_start_vt(term);
}
