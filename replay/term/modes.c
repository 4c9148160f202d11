/* Modes, the alternate screen and the saved cursor. */
#include "replay/term/state.h"

static const struct mode_name {
    unsigned mode;
    const char *leader;
    int number;
    bool for_libvterm;
} names[] = {
    {MODE_CURSOR_KEYS, "?", 1, true},
    {MODE_REVERSE_VIDEO, "?", 5, false},
    {MODE_ORIGIN, "?", 6, true},
    {MODE_AUTOWRAP, "?", 7, false},
    {MODE_CURSOR_VISIBLE, "?", 25, false},
    {MODE_KEYPAD, "?", 66, false},
    {MODE_SIDE_MARGINS, "?", 69, true},
    {MODE_MOUSE_CLICK, "?", 1000, true},
    {MODE_MOUSE_DRAG, "?", 1002, true},
    {MODE_MOUSE_MOVE, "?", 1003, true},
    {MODE_FOCUS, "?", 1004, false},
    {MODE_MOUSE_UTF8, "?", 1005, true},
    {MODE_MOUSE_SGR, "?", 1006, true},
    {MODE_MOUSE_URXVT, "?", 1015, true},
    {MODE_PASTE, "?", 2004, true},
    {MODE_UPDATING, "?", 2026, false},
    {MODE_INSERT, "", 4, false},
    {MODE_NEWLINE, "", 20, true},
    {MODE_REVERSE_WRAP, "?", 45, false},
    {MODE_REVERSE_WRAP_ANYWHERE, "?", 1045, false},
    {MODE_ALLOWS_COLUMNS, "?", 40, false},
    {MODE_SIXEL_AT_HOME, "?", 80, false},
    {MODE_SIXEL_BEFORE_CURSOR, "?", 8452, false},
};

enum { COLUMN_MODE = 3 };

/* Keyboard lock, local echo, columns, smooth scrolling, the printer's, national sets, backarrow. */
static const struct {
    char leader;
    int number;
} idle_modes[] = {{0, 2},    {0, 12},   {'?', COLUMN_MODE}, {'?', 4},
                  {'?', 18}, {'?', 19}, {'?', 42},          {'?', 67}};

static unsigned mode_numbered(char leader, int number)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].number == number && names[i].leader[0] == leader)
            return names[i].mode;
    for (size_t i = 0; i < COUNT_OF(idle_modes); i++)
        if (idle_modes[i].number == number && idle_modes[i].leader == leader)
            return (unsigned)FIRST_IDLE_MODE << i;
    return 0;
}

/* One mode a sequence: libvterm 0.1 reads only the first. */
static void tell_libvterm(struct term *term, unsigned which, bool on)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].mode & which && names[i].for_libvterm)
            vt_runf(term->vt, NULL, "\033[%s%d%c", names[i].leader, names[i].number,
                    on ? 'h' : 'l');
    if (which & MODE_KEYPAD)
        vt_runf(term->vt, NULL, "\033%c", on ? '=' : '>');
}

void modes_send(struct term *term)
{
    tell_libvterm(term, term->modes, true);
}

void modes_write(struct audience audience, unsigned which, unsigned values, struct buf *out)
{
    which &= ~MODES_NOT_IN_TEE;
    if (audience.keeps_input_modes)
        which &= ~INPUT_MODES;
    /* Resets first, since resetting any mouse mode ends them all. */
    for (int on = 0; on <= 1; on++)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (names[i].mode & which & ~MODE_KEYPAD && !!(names[i].mode & values) == on)
                buf_printf(out, "\033[%s%d%c", names[i].leader, names[i].number, on ? 'h' : 'l');
    if (which & MODE_KEYPAD)
        buf_printf(out, "\033%c", values & MODE_KEYPAD ? '=' : '>');
}

void modes_set(struct term *term, unsigned mode, bool on)
{
    if (mode == MODE_UPDATING && on && !(term->modes & mode))
        state_notify(term, TERM_UPDATE_BEGINS);
    if (mode & MOUSE_ENCODINGS && !on && !(term->modes & mode))
        return;
    if (mode & MOUSE_TRACKING)
        term->modes &= ~MOUSE_TRACKING;
    if (mode & MOUSE_ENCODINGS)
        term->modes &= ~MOUSE_ENCODINGS;
    term->modes = on ? term->modes | mode : term->modes & ~mode;
    tell_libvterm(term, mode, on);
    if (mode & MODE_SIDE_MARGINS && !on)
        cursor_set_margins(term, (struct rect){0, term->margins.top, term->screen.grid->cols,
                                               term->margins.bottom});
    term->screen.cursor_visible = term->modes & MODE_CURSOR_VISIBLE;
    term->screen.reverse_video = term->modes & MODE_REVERSE_VIDEO;
}

/* Each screen has its own slot, and neither visibility nor a pending wrap is part of it. */
void modes_save_cursor(struct term *term)
{
    term->saved[term->screen.alternate] = (struct saved_cursor){
        term->screen.cursor, term->pen, term->charsets, term->modes & MODE_ORIGIN};
}

void modes_restore_cursor(struct term *term)
{
    const struct saved_cursor *saved = &term->saved[term->screen.alternate];
    if (saved->origin != !!(term->modes & MODE_ORIGIN))
        modes_set(term, MODE_ORIGIN, saved->origin);
    struct rect limits = saved->origin ? term->margins : whole_screen(term);
    term->screen.cursor = (struct point){clamp(saved->at.x, limits.left, limits.right - 1),
                                         clamp(saved->at.y, limits.top, limits.bottom - 1)};
    term->pen = saved->pen;
    term->pen.link = 0;
    term->charsets = saved->charsets;
    term->wrap_pending = term->just_homed = false;
}

static void switch_screen(struct term *term, bool alternate)
{
    if (alternate == term->screen.alternate)
        return;
    if (!alternate) {
        unmarked_see_leaving_alternate(term);
        state_notify(term, TERM_LEAVING_ALTERNATE);
    }
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
    edit_retire_alternate(term);
    /* For whoever follows both screens, the main one's lines came first. */
    if (term->watch.observers.kinds & TERM_ALTERNATE_ROW_LEAVES || term->log.has_no_screen)
        edit_retire_finished_rows(term);
    term->screen.alternate = alternate;
    term->screen.grid = &term->grids[alternate];
    if (alternate)
        grid_wipe(term->screen.grid, term->pen.bg);
    watch_forget(term->screen.grid);
}

static bool is_screen_mode(char leader, int number)
{
    return leader == '?' && (number == 47 || (number >= 1047 && number <= 1049));
}

static void change_screen_mode(struct term *term, int number, bool on)
{
    if (on && number >= 1048)
        modes_save_cursor(term);
    if (number != 1048)
        switch_screen(term, on);
    if (!on && number >= 1048)
        modes_restore_cursor(term);
    state_tee(term, "\033[?%d%c", number, on ? 'h' : 'l');
}

/* The size stays that of the recording. */
static void change_columns(struct term *term)
{
    cursor_set_margins(term, whole_screen(term));
    cursor_home(term);
    edit_clear_screen(term);
    state_tee(term, term->modes & MODE_SIDE_MARGINS ? "\033[s\033[r\033[2J" : "\033[r\033[2J");
}

static void change_mode(struct term *term, char leader, int number, bool on)
{
    unsigned mode = mode_numbered(leader, number);
    bool is_of_columns = leader == '?' && number == COLUMN_MODE;
    if (is_screen_mode(leader, number))
        change_screen_mode(term, number, on);
    if (!mode || (is_of_columns && !(term->modes & MODE_ALLOWS_COLUMNS)))
        return;
    modes_set(term, mode, on);
    if (mode == MODE_PASTE)
        unmarked_see_paste_mode(term, on);
    if (mode == MODE_ORIGIN)
        cursor_home(term);
    if (is_of_columns)
        change_columns(term);
    if (term->tee)
        modes_write(term->audience, mode, on ? mode : 0, term->tee);
}

void modes_change(struct term *term, const struct sequence *csi)
{
    for (int i = 0; i < csi->count; i++)
        change_mode(term, csi->leader, csi->params[i], csi->final == 'h');
}

void modes_save_or_restore(struct term *term, const struct sequence *csi)
{
    for (int i = 0; i < csi->count; i++) {
        unsigned mode = mode_numbered('?', csi->params[i]);
        if (csi->final == 's')
            term->saved_modes =
                (term->saved_modes & ~mode) | ((term->modes ^ MODES_AT_START) & mode);
        else if ((term->saved_modes ^ MODES_AT_START ^ term->modes) & mode)
            change_mode(term, '?', csi->params[i], !(term->modes & mode));
    }
}

/* The modes of ECMA-48 that no terminal of this kind has, and DEC's cursor coupling. */
static bool is_never_set(char leader, int number)
{
    if (leader)
        return number == 60;
    return number == 1 || number == 5 || number == 7 || number == 10 || number == 11 ||
           (number >= 13 && number <= 19);
}

void modes_report(struct term *term, const struct sequence *csi)
{
    enum { UNKNOWN, SET, RESET, ALWAYS_SET, NEVER_SET };
    int number = sequence_param(csi, 0, 0);
    unsigned mode = mode_numbered(csi->leader, number);
    int state = !mode ? UNKNOWN : term->modes & mode ? SET : RESET;
    if (is_never_set(csi->leader, number))
        state = NEVER_SET;
    if (is_screen_mode(csi->leader, number))
        state = term->screen.alternate ? SET : RESET;
    state_reply(term, "\033[%s%d;%d$y", csi->leader ? "?" : "", number, state);
}

void modes_soft_reset(struct term *term)
{
    modes_set(term,
              MODE_CURSOR_KEYS | MODE_KEYPAD | MODE_ORIGIN | MODE_INSERT | MODE_SIDE_MARGINS |
                  MODE_REVERSE_WRAP | MODE_REVERSE_WRAP_ANYWHERE,
              false);
    modes_set(term, MODES_AT_START, true);
    cursor_set_margins(term, whole_screen(term));
    term->pen = (struct style){0};
    term->keyboard.modify_other_keys = 0;
    term->charsets = (struct charsets){0};
    term->saved[term->screen.alternate] = (struct saved_cursor){0};
}
