/*
 * A log has no screen size of its own, so no text may be lost to the size that we chose. Cursor
 * moves in it count lines and not our wrapped rows. Before a jump overwrites lines, they are
 * reported as having left the screen.
 */
#include "replay/term/state.h"

static int first_row(const struct grid *grid, int y)
{
    return MAX(line_first_row(grid, y), 0);
}

static void go_to_row(struct term *term, int y)
{
    term->log.is_rearranged |= y != term->screen.cursor.y;
    term->screen.cursor.y = y;
}

static bool is_older_than_jump(const struct term *term, struct cell cell)
{
    return marks_widen_char_id(term, cell.char_id) <= term->log.chars_at_jump;
}

/* A line that was printed over an older one would end with the rest of that. */
static void erase_older_line(struct term *term)
{
    struct point at = term->screen.cursor;
    const struct row *row = term->screen.grid->screen[at.y];
    if (!term->log.chars_at_jump || term->wrap_pending || at.x >= row->length)
        return;
    bool keeps_old_start =
        at.x > 0 && row->cells[0].char_id && is_older_than_jump(term, row->cells[0]);
    if (keeps_old_start || !is_older_than_jump(term, row->cells[at.x]))
        return;
    edit_erase(term, (struct rect){at.x, at.y, term->screen.grid->cols, at.y + 1});
    state_tee(term, "\033[K");
}

static void prepare_line_feed(struct term *term)
{
    const struct grid *grid = term->screen.grid;
    int last = line_last_row(grid, term->screen.cursor.y);
    if (last > term->screen.cursor.y)
        state_tee(term, "\033[%dB", last - term->screen.cursor.y);
    term->screen.cursor.y = last;
    /* Below the margins nothing scrolls, and each line would replace the one before. */
    if (last == grid->rows - 1 && term->margins.bottom < grid->rows) {
        cursor_set_margins(term, whole_screen(term));
        term->log.is_rearranged = true;
    }
    term->log.has_new_lines = true;
}

static int count_rows(const struct grid *grid, int from, int lines, bool up)
{
    int y = from;
    for (; lines > 0 && up && first_row(grid, y) > 0; lines--)
        y = first_row(grid, first_row(grid, y) - 1);
    for (; lines > 0 && !up && line_last_row(grid, y) < grid->rows - 1; lines--)
        y = line_last_row(grid, y) + 1;
    return up ? from - y : y - from;
}

/* Erasing to the end of a line takes the rows in which it went on. */
static void drop_further_rows(struct term *term)
{
    struct grid *grid = term->screen.grid;
    int y = term->screen.cursor.y;
    int further = line_last_row(grid, y) - y;
    if (further == 0)
        return;
    watch_before_destroying(&term->watch, grid, (struct rect){0, y, grid->cols, y + further + 1});
    grid_scroll(grid, (struct rect){0, y + 1, grid->cols, grid->rows}, further, COLOR_DEFAULT);
    term->log.is_rearranged = true;
}

static void prepare_jump(struct term *term, int to)
{
    if (to >= term->screen.cursor.y || !term->log.has_new_lines)
        return;
    edit_retire_finished_rows(term);
    term->log.has_new_lines = false;
    term->log.chars_at_jump = term->char_count;
}

static void prepare_csi(struct term *term, struct sequence *csi)
{
    const struct grid *grid = term->screen.grid;
    int y = term->screen.cursor.y;
    if (csi->leader || csi->intermediate)
        return;
    if (is_among(csi->final, "ABEF")) {
        int lines = sequence_param(csi, 0, 1);
        int rows = count_rows(grid, y, lines, is_among(csi->final, "AF"));
        csi->params[0] = MAX(rows, lines);
        csi->count = 1;
        term->log.has_hit_top |=
            is_among(csi->final, "AF") && csi->params[0] > y && grid->history_count > 0;
    } else if (csi->final == 'K' && sequence_param(csi, 0, 0) != 1) {
        if (sequence_param(csi, 0, 0) == 2)
            go_to_row(term, first_row(grid, y));
        drop_further_rows(term);
    } else if (is_among(csi->final, "Hfdr")) {
        prepare_jump(term, csi->final == 'r' ? 0 : sequence_param(csi, 0, 1) - 1);
    } else if (csi->final == 'G') {
        term->log.has_returned = true;
    }
}

void log_mode_prepare(struct term *term)
{
    struct tokenizer *token = &term->tokenizer;
    char control = (char)(token->kind == TOKEN_CONTROL ? token->code : 0);
    if (token->kind == TOKEN_NONE || term->screen.alternate)
        return;
    if (control == '\r' || control == '\n') {
        if (term->screen.cursor.x > 0)
            erase_older_line(term);
        if (control == '\n')
            prepare_line_feed(term);
        term->log.has_returned = control == '\r';
        return;
    }
    if (term->log.has_returned)
        go_to_row(term, first_row(term->screen.grid, term->screen.cursor.y));
    term->log.has_returned = false;
    if (control == '\t' && term->screen.cursor.x == 0)
        erase_older_line(term);
    if (token->kind == TOKEN_CSI)
        prepare_csi(term, &token->sequence);
}

bool log_mode_make_room(struct term *term)
{
    struct grid *grid = term->screen.grid;
    int y = term->screen.cursor.y;
    const struct row *next = y + 1 < grid->rows ? grid->screen[y + 1] : NULL;
    if (term->screen.alternate || grid->screen[y]->wrapped || !next || row_text_end(next) == 0 ||
        next->departed)
        return false;
    bool is_full = row_text_end(grid->screen[grid->rows - 1]) > 0;
    if (is_full) {
        grid->screen[y]->wrapped = true;
        edit_scroll_away(term, y + 1);
    } else {
        grid_scroll(grid, (struct rect){0, y + 1, grid->cols, grid->rows}, -1, COLOR_DEFAULT);
    }
    term->log.is_rearranged = true;
    return is_full;
}
