/* Control sequences (CSI): what goes to libvterm, and what is done here because it errs. */
#include "replay/term/pen.h"
#include "replay/term/state.h"

/* Only the first two parameters go on: libvterm crashes on more than sixteen. */
static const struct buf *spell_for_libvterm(struct term *term, const struct sequence *csi)
{
    struct sequence bounded;
    bounded.leader = csi->final == 'J' || csi->final == 'K' ? '\0' : csi->leader;
    bounded.intermediate = csi->intermediate;
    bounded.final = csi->final;
    bounded.after_colon = 0;
    bounded.count = MIN(csi->count, 2);
    memcpy(bounded.params, csi->params, 2 * sizeof(int));
    term->scratch.length = 0;
    sequence_write(&bounded, TOKEN_CSI, &term->scratch);
    return &term->scratch;
}

static void forward(struct term *term, const struct sequence *csi, struct point *cursor)
{
    const struct buf *spelled = spell_for_libvterm(term, csi);
    vt_run(term->vt, cursor, spelled->data, spelled->length);
}

/* libvterm lets relative moves cross the margins. */
static void move_within_margins(struct term *term, const struct sequence *csi)
{
    struct point from = term->screen.cursor;
    struct point *cursor = &term->screen.cursor;
    struct rect margins = term->margins;
    forward(term, csi, cursor);
    if (from.y >= margins.top)
        cursor->y = MAX(cursor->y, margins.top);
    if (from.y < margins.bottom)
        cursor->y = MIN(cursor->y, margins.bottom - 1);
    if (from.x >= margins.left)
        cursor->x = MAX(cursor->x, margins.left);
    if (from.x < margins.right)
        cursor->x = MIN(cursor->x, margins.right - 1);
}

static void erase(struct term *term, const struct sequence *csi)
{
    term->spared = csi->leader ? PROTECTED_BY_DEC : PROTECTED_BY_ISO;
    forward(term, csi, &term->screen.cursor);
    term->spared = 0;
}

static bool has_spared_cells(const struct term *term, enum protection protection)
{
    const struct grid *grid = term->screen.grid;
    for (int y = 0; term->has_protection && y < grid->rows; y++)
        for (int x = 0; x < grid->screen[y]->length; x++)
            if (row_whole_style(grid->screen[y], x).protection & protection)
                return true;
    return false;
}

static bool erase_display(struct term *term, const struct sequence *csi)
{
    int which = sequence_param(csi, 0, 0);
    if (which == 0 && term->screen.cursor.x == 0)
        term->unmarked.erased = marks_here(term);
    /* Erasing down from a first row reached by moving up redraws progress; it clears nothing. */
    bool clears = which == 2 || (which == 0 && term->just_homed);
    if (clears && !has_spared_cells(term, csi->leader ? PROTECTED_BY_DEC : PROTECTED_BY_ISO))
        edit_clear_screen(term);
    else if (which <= 2)
        erase(term, csi);
    else if (which == 3)
        grid_clear_history(&term->grids[0]);
    return which != 3 || !term->audience.keeps_scrollback;
}

static void edit_lines(struct term *term, const struct sequence *csi)
{
    struct point *cursor = &term->screen.cursor;
    if (cursor->y < term->margins.top || cursor->y >= term->margins.bottom ||
        !cursor_is_between_sides(term))
        return;
    cursor_begin_move(term);
    term->deleting_lines = true;
    forward(term, csi, cursor);
    term->deleting_lines = false;
    cursor_return(term);
}

/* An invalid region is ignored, where libvterm would reset it. */
static void set_region(struct term *term, const struct sequence *csi, bool sideways)
{
    struct rect margins = term->margins;
    int limit = sideways ? term->screen.grid->cols : term->screen.grid->rows;
    int start = sequence_param(csi, 0, 1) - 1;
    int end = MIN(sequence_param(csi, 1, limit), limit);
    *(sideways ? &margins.left : &margins.top) = start;
    *(sideways ? &margins.right : &margins.bottom) = end;
    if (end - start < MIN(2, limit))
        return;
    cursor_set_margins(term, margins);
    cursor_home(term);
}

/* libvterm also takes 5 to clear all stops. */
static void clear_tab_stops(struct term *term, const struct sequence *csi)
{
    int which = sequence_param(csi, 0, 0);
    if (which == 0 || which == 3)
        forward(term, csi, &term->screen.cursor);
    if (which == 0)
        term->tab_stops[term->screen.cursor.x] = false;
    if (which == 3)
        memset(term->tab_stops, false, sizeof term->tab_stops);
}

static void answer_query(struct term *term, const struct sequence *csi)
{
    switch (SEQUENCE(csi->leader ? csi->leader : csi->intermediate, csi->final)) {
    case 'c':
    case SEQUENCE('>', 'c'):
        if (term->offers_images && !csi->leader)
            state_reply(term, "\033[?62;4;22c"); /* a VT220 with sixel and colour */
        else if (term->replies)
            vt_ask(term->vt, &term->screen.cursor, spell_for_libvterm(term, csi), term->replies);
        break;
    case 'n':
    case SEQUENCE('?', 'n'):
        answer_status(term, csi);
        break;
    case SEQUENCE('*', 'y'):
        answer_checksum(term, csi);
        break;
    case SEQUENCE('?', 'S'):
        answer_graphics(term, csi);
        break;
    case SEQUENCE('>', 'q'):
        state_reply(term, "\033P>|ttyreel %s\033\\", TTYREEL_VERSION);
        break;
    case SEQUENCE('?', 'p'):
    case SEQUENCE('$', 'p'):
        if (csi->intermediate == '$')
            modes_report(term, csi);
        break;
    default:
        break;
    }
}

static bool change_cells(struct term *term, const struct sequence *csi, int which)
{
    int count = sequence_param(csi, 0, 1);
    switch (which) {
    case 'J':
    case SEQUENCE('?', 'J'):
        return erase_display(term, csi);
    case 'X':
        term->wrap_pending = false;
        erase(term, csi);
        return true;
    case 'K':
    case SEQUENCE('?', 'K'):
        erase(term, csi);
        return true;
    case SEQUENCE('\'', '}'):
    case SEQUENCE('\'', '~'):
        term->wrap_pending = false;
        edit_shift_columns(term, term->screen.cursor.x, csi->final == '~' ? count : -count);
        return true;
    case SEQUENCE(' ', '@'):
    case SEQUENCE(' ', 'A'):
        edit_shift_columns(term, term->margins.left, csi->final == '@' ? count : -count);
        return true;
    case SEQUENCE('$', 'v'):
    case SEQUENCE('$', 'x'):
    case SEQUENCE('$', 'z'):
    case SEQUENCE('$', '{'):
        return rectangle_handle(term, csi);
    case SEQUENCE('"', 'q'):
        state_protect(term, PROTECTED_BY_DEC, sequence_param(csi, 0, 0) == 1);
        return true;
    case 'S':
        forward(term, csi, &term->screen.cursor);
        return true;
    case 'g':
        clear_tab_stops(term, csi);
        return true;
    case 'T':
        if (csi->count <= 1) /* with more, it asks for mouse highlighting */
            forward(term, csi, &term->screen.cursor);
        return csi->count <= 1;
    case '@':
    case 'P':
        term->wrap_pending = false;
        edit_shift(term, which == 'P' ? count : -count);
        return true;
    case 'L':
    case 'M':
        edit_lines(term, csi);
        return true;
    case 'b':
        print_repeat(term, count);
        return false;
    default:
        answer_query(term, csi);
        return false;
    }
}

static bool move_cursor(struct term *term, const struct sequence *csi)
{
    struct point *cursor = &term->screen.cursor;
    if (csi->final == 'I' && term->wrap_pending)
        return true;
    if (csi->final == 'D') {
        cursor_back(term, sequence_param(csi, 0, 1));
        return true;
    }
    cursor_begin_move(term);
    if (csi->final == 'I') {
        const struct buf *spelled = spell_for_libvterm(term, csi);
        cursor_tab(term, spelled->data, spelled->length);
    } else if (csi->final == 'G' || csi->final == '`') {
        int edge = term->modes & MODE_ORIGIN ? term->margins.right : term->screen.grid->cols;
        cursor->x = MIN(cursor_origin(term).x + sequence_param(csi, 0, 1), edge) - 1;
    } else if (csi->final == 'H' || csi->final == 'f') {
        forward(term, csi, NULL);
        *cursor = vt_cursor(term->vt);
        term->just_homed = cursor->x == 0 && cursor->y == 0;
    } else if (csi->final >= 'A' && csi->final <= 'F') {
        move_within_margins(term, csi);
    } else {
        forward(term, csi, cursor);
    }
    return true;
}

static void set_cursor_style(struct term *term, int style)
{
    if (style > 6)
        return;
    term->screen.cursor_shape = (enum cursor_shape)((style - 1) / 2);
    term->has_steady_cursor = style % 2 == 0;
}

static __attribute__((noinline)) bool handle_other(struct term *term, const struct sequence *csi)
{
    int which = SEQUENCE(csi->leader | csi->intermediate, csi->final);
    if (csi->leader && csi->intermediate) {
        answer_query(term, csi);
        return false;
    }
    if (which == csi->final && strchr("HABCDEFGIZ`adef", csi->final))
        return move_cursor(term, csi);
    switch (which) {
    case 'h':
    case 'l':
    case SEQUENCE('?', 'h'):
    case SEQUENCE('?', 'l'):
        modes_change(term, csi);
        return false;
    case SEQUENCE('?', 's'):
    case SEQUENCE('?', 'r'):
        modes_save_or_restore(term, csi);
        return false;
    case 'r':
        set_region(term, csi, false);
        return true;
    case 's':
        if (term->modes & MODE_SIDE_MARGINS)
            set_region(term, csi, true);
        else
            modes_save_cursor(term);
        return true;
    case 'u':
        modes_restore_cursor(term);
        return true;
    case SEQUENCE('>', 'u'):
    case SEQUENCE('<', 'u'):
    case SEQUENCE('=', 'u'):
    case SEQUENCE('?', 'u'):
    case SEQUENCE('>', 'm'):
    case SEQUENCE('?', 'm'):
    case SEQUENCE('>', 'n'):
        keyboard_handle(term, csi);
        return false;
    case 't':
        strings_window(term, csi);
        return false;
    case SEQUENCE('?', 'W'):
        if (sequence_param(csi, 0, 0) == 5) {
            tabs_reset(term);
            tabs_send(term);
        }
        return true;
    case SEQUENCE('!', 'p'):
        modes_soft_reset(term);
        return true;
    case SEQUENCE(' ', 'q'):
        set_cursor_style(term, sequence_param(csi, 0, 1));
        return true;
    default:
        return change_cells(term, csi, which);
    }
}

/* Styles are most of all sequences, and should not pay for the others. */
bool csi_handle(struct term *term, const struct sequence *csi)
{
    if (csi->final != 'm' || csi->leader || csi->intermediate)
        return handle_other(term, csi);
    pen_apply(&term->pen, csi);
    return true;
}
