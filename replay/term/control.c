/* Control characters and escapes: what goes to libvterm, and what is done here because it errs. */
#include "replay/term/state.h"

static void run(struct term *term, const char *controls)
{
    vt_run(term->vt, &term->screen.cursor, controls, strlen(controls));
}

static void line_feed(struct term *term)
{
    sections_see_line_end(term);
    if (term->shell.enters_at_line_feed)
        marks_see_line_feed(term);
    if (term->unmarked.phase != UNMARKED_IDLE || term->unmarked.repeats_prompt)
        unmarked_see_line_feed(term);
    if (term->log.implies_returns && (term->screen.cursor.x > 0 || term->wrap_pending))
        state_tee(term, "\r");
    if (term->log.implies_returns || term->modes & MODE_NEWLINE)
        cursor_return(term);
    cursor_index(term);
}

/* At a side margin, the text moves instead. */
static void index_sideways(struct term *term, int step)
{
    struct point *cursor = &term->screen.cursor;
    cursor_begin_move(term);
    if (cursor->x == (step < 0 ? term->margins.left : term->margins.right - 1))
        edit_shift_columns(term, term->margins.left, step);
    else
        cursor->x = clamp(cursor->x + step, 0, term->screen.grid->cols - 1);
}

bool control_c0(struct term *term, char control)
{
    switch (control) {
    case '\r':
        if (term->unmarked.phase != UNMARKED_IDLE)
            unmarked_see_return(term);
        sections_see_line_end(term);
        cursor_return(term);
        return true;
    case '\n':
        line_feed(term);
        term->stamps.log_line += term->stamps.log_line > 0;
        return true;
    case '\v':
    case '\f':
        line_feed(term);
        return true;
    case '\b':
        cursor_back(term, 1);
        return true;
    case '\t':
        if (!term->wrap_pending)
            cursor_tab(term, "\t", 1);
        return true;
    case '\016':
    case '\017':
        term->charsets.active = control == '\016';
        return true;
    default:
        return control == '\a';
    }
}

bool control_escape(struct term *term, const struct sequence *escape)
{
    char final = escape->final;
    if (escape->intermediate >= '(' && escape->intermediate <= '+') {
        term->charsets.designated[escape->intermediate - '('] =
            (char)(final == '0' || final == 'A' ? final : 0);
        return true;
    }
    switch (SEQUENCE(escape->intermediate, final)) {
    case '7':
        modes_save_cursor(term);
        return true;
    case '8':
        modes_restore_cursor(term);
        return true;
    case 'E':
        cursor_index(term);
        cursor_return(term);
        return true;
    case '6':
    case '9':
        index_sideways(term, final == '6' ? -1 : 1);
        return true;
    case 'V':
    case 'W':
        state_protect(term, PROTECTED_BY_ISO, final == 'V');
        return true;
    case 'D':
        cursor_index(term);
        return true;
    case 'M':
        cursor_begin_move(term);
        if (term->screen.cursor.y != term->margins.top || cursor_is_between_sides(term))
            run(term, "\033M");
        return true;
    case 'H':
        run(term, "\033H");
        term->tab_stops[term->screen.cursor.x] = true;
        return true;
    case 'N':
    case 'O':
        term->single_shift = final - 'N' + 2;
        return true;
    case 'n':
    case 'o':
        term->charsets.active = final - 'n' + 2;
        return true;
    case '=':
    case '>':
        modes_set(term, MODE_KEYPAD, final == '=');
        return !term->audience.keeps_input_modes;
    case 'c':
        screens_reset(term);
        return true;
    case SEQUENCE('#', '8'):
        cursor_set_margins(term, whole_screen(term));
        cursor_home(term);
        print_alignment_pattern(term);
        return true;
    default:
        return false;
    }
}
