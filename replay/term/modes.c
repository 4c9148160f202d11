/* Modes, the alternate screen and the saved cursor. */
#include "replay/term/state.h"

static const struct mode_name {
    unsigned mode;
    const char *leader;
    int number;
    bool for_libvterm;
} names[] = {
    {MODE_CURSOR_KEYS, "?", 1, true},      {MODE_REVERSE_VIDEO, "?", 5, false},
    {MODE_ORIGIN, "?", 6, true},           {MODE_AUTOWRAP, "?", 7, false},
    {MODE_CURSOR_VISIBLE, "?", 25, false}, {MODE_KEYPAD, "?", 66, false},
    {MODE_SIDE_MARGINS, "?", 69, true},    {MODE_MOUSE_CLICK, "?", 1000, true},
    {MODE_MOUSE_DRAG, "?", 1002, true},    {MODE_MOUSE_MOVE, "?", 1003, true},
    {MODE_FOCUS, "?", 1004, false},        {MODE_MOUSE_UTF8, "?", 1005, true},
    {MODE_MOUSE_SGR, "?", 1006, true},     {MODE_MOUSE_URXVT, "?", 1015, true},
    {MODE_PASTE, "?", 2004, true},         {MODE_UPDATING, "?", 2026, false},
    {MODE_INSERT, "", 4, false},           {MODE_NEWLINE, "", 20, true},
    {MODE_REVERSE_WRAP, "?", 45, false},
};

static unsigned mode_numbered(char leader, int number)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].number == number && names[i].leader[0] == leader)
            return names[i].mode;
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
    term->charsets = saved->charsets;
    term->wrap_pending = term->just_homed = false;
}

static void switch_screen(struct term *term, bool alternate)
{
    if (alternate == term->screen.alternate)
        return;
    if (!alternate)
        state_notify(term, TERM_LEAVING_ALTERNATE);
    watch_before_destroying(&term->watch, term->screen.grid, whole_screen(term));
    edit_retire_alternate(term);
    /* For whoever follows both screens, the main one's lines came first. */
    if (term->watch.observers.kinds & TERM_ALTERNATE_ROW_LEAVES)
        edit_retire_finished_rows(term);
    term->screen.alternate = alternate;
    term->screen.grid = &term->grids[alternate];
    if (alternate)
        grid_erase(term->screen.grid, whole_screen(term), term->pen.bg);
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
    state_echo(term, "\033[?%d%c", number, on ? 'h' : 'l');
}

void modes_change(struct term *term, const struct sequence *csi)
{
    bool on = csi->final == 'h';
    for (int i = 0; i < csi->count; i++) {
        unsigned mode = mode_numbered(csi->leader, csi->params[i]);
        if (is_screen_mode(csi->leader, csi->params[i]))
            change_screen_mode(term, csi->params[i], on);
        if (!mode)
            continue;
        modes_set(term, mode, on);
        if (mode == MODE_ORIGIN)
            cursor_home(term);
        if (term->echo)
            modes_write(term->audience, mode, on ? mode : 0, term->echo);
    }
}

void modes_report(struct term *term, const struct sequence *csi)
{
    enum { UNKNOWN, SET, RESET };
    int number = sequence_param(csi, 0, 0);
    unsigned mode = mode_numbered(csi->leader, number);
    int state = !mode ? UNKNOWN : term->modes & mode ? SET : RESET;
    if (is_screen_mode(csi->leader, number))
        state = term->screen.alternate ? SET : RESET;
    state_reply(term, "\033[%s%d;%d$y", csi->leader ? "?" : "", number, state);
}

void modes_soft_reset(struct term *term)
{
    modes_set(term, MODE_CURSOR_KEYS | MODE_KEYPAD | MODE_ORIGIN | MODE_INSERT | MODE_SIDE_MARGINS,
              false);
    modes_set(term, MODES_AT_START, true);
    cursor_set_margins(term, whole_screen(term));
    term->pen = (struct style){0};
    term->keyboard.modify_other_keys = 0;
    term->charsets = (struct charsets){0};
    term->saved[term->screen.alternate] = (struct saved_cursor){0};
}
