#include "replay/term/dump.h"

#include "replay/term/ansi.h"
#include "replay/term/pen.h"
#include "replay/term/state.h"

static void write_position(struct buf *out, struct point at)
{
    buf_printf(out, "\033[%d;%dH", at.y + 1, at.x + 1);
}

static bool has_row(const struct grid *grid, uint64_t id)
{
    for (int y = 0; y < grid->rows; y++)
        if (grid->screen[y]->id == id)
            return true;
    return false;
}

static void scroll_away_what_is_gone(const struct grid *grid, const struct grid *before,
                                     struct buf *out)
{
    int used = before->rows;
    while (used > 0 && row_text_end(before->screen[used - 1]) == 0)
        used--;
    int gone = 0;
    while (gone < used && !has_row(grid, before->screen[gone]->id))
        gone++;
    write_position(out, (struct point){0, grid->rows - 1});
    buf_add_repeated(out, '\n', gone);
}

/* Unlike clearing the screen, this does not count as its lines leaving. */
static void erase_rows(const struct grid *grid, struct buf *out)
{
    buf_add_string(out, "\033[H\033[2K");
    for (int y = 1; y < grid->rows; y++)
        buf_add_string(out, "\033[B\033[2K");
}

/* On a blank screen. */
static void write_grid(struct ansi_writer *writer, const struct grid *grid)
{
    bool continues = false;
    for (int y = 0; y < grid->rows; y++) {
        const struct row *row = grid->screen[y];
        bool wraps = row->wrapped && y + 1 < grid->rows;
        int end = MIN(row_styled_end(row, grid->cols), row->length);
        /* Only text that runs over the edge marks a row as wrapped. */
        if (wraps)
            end = grid->cols -
                  (row->length < grid->cols && row_cell_width(grid->screen[y + 1], 0) == 2);
        if (continues)
            end = MAX(end, 1);
        else if (end > 0 || row->fill != COLOR_DEFAULT)
            write_position(writer->out, (struct point){0, y});
        if (continues)
            pen_write(&writer->pen, writer->out);
        ansi_write_cells(writer, row, 0, end);
        if (!wraps && row->length < grid->cols && row->fill != COLOR_DEFAULT) {
            ansi_set_pen(writer, &(struct style){.bg = row->fill});
            buf_add_string(writer->out, "\033[K");
        }
        continues = wraps;
    }
}

static void write_charsets(struct buf *out, const struct charsets *charsets)
{
    static const char *const invoke[] = {"\017", "\016", "\033n", "\033o"};
    for (int slot = 0; slot < 4; slot++)
        buf_printf(out, "\033%c%c", '(' + slot,
                   charsets->designated[slot] ? charsets->designated[slot] : 'B');
    buf_add_string(out, invoke[charsets->active]);
}

static void write_cursor(struct ansi_writer *writer, const struct grid *grid,
                         const struct saved_cursor *cursor, struct point origin, bool wrap_pending)
{
    const struct row *row = grid->screen[cursor->at.y];
    int x = cursor->at.x;
    x -= wrap_pending && row_text(row, x) == CELL_TAIL;
    if (cursor->origin)
        buf_add_string(writer->out, "\033[?6h");
    write_position(writer->out, (struct point){x - origin.x, cursor->at.y - origin.y});
    /* Only printing leaves a wrap pending. */
    if (wrap_pending)
        ansi_write_cells(writer, row, x, x + 1);
    ansi_set_pen(writer, &cursor->pen);
    if (memcmp(&cursor->charsets, &(struct charsets){0}, sizeof cursor->charsets) != 0)
        write_charsets(writer->out, &cursor->charsets);
}

/* Leaves the cursor that the screen has saved, and nothing else of it set. */
static void write_saved_cursor(struct ansi_writer *writer, const struct term *term, int index)
{
    bool enters_alternate = index == 0 && term->screen.alternate;
    write_cursor(writer, &term->grids[index], &term->saved[index], (struct point){0, 0}, false);
    buf_add_string(writer->out, enters_alternate ? "\033[?1049h\033[?6l" : "\0337\033[?6l");
    write_charsets(writer->out, &(struct charsets){0});
}

static void write_screens(struct ansi_writer *writer, const struct term *term,
                          const struct term *before, bool with_hidden)
{
    bool alternate = term->screen.alternate;
    if (before)
        scroll_away_what_is_gone(&term->grids[0], &before->grids[0], writer->out);
    if (!before)
        buf_add_string(writer->out, "\033[H\033[2J");
    else if (!alternate)
        erase_rows(&term->grids[0], writer->out);
    if (!alternate || with_hidden)
        write_grid(writer, &term->grids[0]);
    write_saved_cursor(writer, term, 0);
    if (!alternate)
        return;
    ansi_set_pen(writer, &(struct style){0});
    buf_add_string(writer->out, "\033[H\033[2J");
    write_grid(writer, &term->grids[1]);
    write_saved_cursor(writer, term, 1);
}

static void write_margins(const struct term *term, struct buf *out)
{
    struct rect margins = term->margins;
    if (term_has_scroll_region(term))
        buf_printf(out, "\033[%d;%dr", margins.top + 1, margins.bottom);
    if (term->modes & MODE_SIDE_MARGINS)
        buf_printf(out, "\033[?69h\033[%d;%ds", margins.left + 1, margins.right);
}

static void write_cursor_shape(const struct screen *screen, struct buf *out)
{
    buf_printf(out, "\033[%d q", screen->cursor_shape ? 2 * screen->cursor_shape + 1 : 0);
}

static void write_state(const struct term *term, struct audience audience,
                        const struct term *before, bool with_hidden, struct buf *out)
{
    const unsigned placing = MODE_ORIGIN | MODE_SIDE_MARGINS;
    const struct screen *screen = &term->screen;
    struct ansi_writer writer = {
        .out = out, .blanks_concealed = true, .writes_links = audience.gets_links};
    buf_add_string(out, "\033[?1047l\033[!p\033[?69l\033[r\033[?7h\033[?5W\033[0m");
    buf_add_string(out, "\033]104\033\\\033]110\033\\\033]111\033\\\033]112\033\\");
    for (int slot = 0; slot < COLOR_SLOTS; slot++)
        if (screen->colors[slot] != COLOR_DEFAULT)
            strings_write_color(slot, screen->colors[slot], out);
    bool origin = term->modes & MODE_ORIGIN;
    if (!tabs_are_usual(term))
        tabs_write(term, out);

    write_screens(&writer, term, before, with_hidden);
    write_margins(term, out);
    struct saved_cursor cursor = {screen->cursor, term->pen, term->charsets, origin};
    write_cursor(&writer, screen->grid, &cursor, cursor_origin(term), term->wrap_pending);
    modes_write(audience, ~placing, term->modes, out);
    write_cursor_shape(screen, out);
    buf_printf(out, "\033]2;%s\a", screen->title.text);
    if (audience.gets_links && (*term->link || before))
        ansi_write_link(out, term->link);
}

void term_write_settings(const struct term *term, const struct term *other, struct buf *out)
{
    const struct screen *screen = &term->screen;
    for (int slot = 0; slot < COLOR_SLOTS; slot++)
        if (screen->colors[slot] != other->screen.colors[slot])
            strings_write_color(slot, screen->colors[slot], out);
    modes_write((struct audience){0}, (term->modes ^ other->modes) & ~MODES_OF_PRINTING,
                term->modes, out);
    if (screen->cursor_shape != other->screen.cursor_shape)
        write_cursor_shape(screen, out);
}

void term_write_pen(const struct term *term, const struct term *other, struct buf *out)
{
    struct style ours = term->pen;
    struct style theirs = other->pen;
    ours.link = theirs.link = 0;
    if (!style_equal(&ours, &theirs))
        pen_write(&ours, out);
    modes_write((struct audience){0}, (term->modes ^ other->modes) & (MODE_AUTOWRAP | MODE_INSERT),
                term->modes, out);
    if (memcmp(&term->charsets, &other->charsets, sizeof term->charsets) != 0)
        write_charsets(out, &term->charsets);
    if (strcmp(term->link, other->link) != 0)
        ansi_write_link(out, term->link);
}

bool term_has_scroll_region(const struct term *term)
{
    return term->margins.bottom - term->margins.top < term->screen.grid->rows;
}

void term_write_state(const struct term *term, struct audience audience, struct buf *out)
{
    write_state(term, audience, NULL, true, out);
}

void term_write_shown(const struct term *term, const struct term *before, struct buf *out)
{
    write_state(term, (struct audience){.gets_links = term->audience.gets_links}, before, false,
                out);
}

void term_write_unfinished(const struct term *term, struct buf *out)
{
    tokenizer_write_unfinished(&term->tokenizer, out);
}

void term_write_release(const struct term *term, struct audience audience, struct buf *out)
{
    if (term->screen.alternate && !audience.keeps_input_modes)
        keyboard_write_release(term, true, out);
    if (term->screen.alternate)
        buf_add_string(out, "\033[?1049l");
    if (!audience.keeps_input_modes)
        keyboard_write_release(term, false, out);
    /* Resetting the margins and origin mode homes the cursor. */
    buf_add_string(out,
                   "\0337\033[?6l\033[?69l\033[r\033[?5W\0338\033[0m\033(B\017\033[0 q\033[23;0t");
    modes_write(audience, (term->modes ^ MODES_AT_START) | MODE_CURSOR_VISIBLE, MODES_AT_START,
                out);
    for (int slot = 0; slot < COLOR_SLOTS; slot++)
        if (term->screen.colors[slot] != COLOR_DEFAULT)
            strings_write_color(slot, COLOR_DEFAULT, out);
}
