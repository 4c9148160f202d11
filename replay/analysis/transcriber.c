#include "replay/analysis/transcriber.h"

static bool is_wanted(const struct transcriber *transcriber, struct cell cell)
{
    uint64_t count = transcriber->chars_to - transcriber->chars_from;
    uint32_t since = cell.char_id - (uint32_t)transcriber->chars_from - 1;
    /* Character ids have 32 bits, so the subtraction wraps for one that lies before the range. */
    return cell.char_id && since < MIN(count, UINT32_MAX - (UINT32_MAX >> 4));
}

/* Cells that were jumped over, as by a tab, stay with the text that follows them. */
static bool narrow(const struct transcriber *transcriber, struct transcript_row *piece)
{
    const struct cell *cells = piece->row->cells;
    int first = piece->from;
    int end = piece->to;
    for (; first < end && !is_wanted(transcriber, cells[first]); first++)
        if (cells[first].char_id)
            piece->from = first + 1;
    for (; end > first && !is_wanted(transcriber, cells[end - 1]); end--)
        if (cells[end - 1].char_id)
            piece->ends = true;
    if (piece->ends)
        piece->to = end;
    return first < end;
}

static bool has_wanted_image(const struct transcriber *transcriber, const struct row *row)
{
    const struct image_store *image_store = term_screen(transcriber->term)->image_store;
    for (size_t i = 0; transcriber->with_images && i < row_slice_count(row); i++) {
        const struct placement *placement =
            image_store_placement(image_store, row->extras->slices[i].placement);
        if (placement &&
            (!transcriber->is_narrowed || (placement->char_id > transcriber->chars_from &&
                                           placement->char_id <= transcriber->chars_to)))
            return true;
    }
    return false;
}

static void end_line(struct transcriber *transcriber)
{
    if (transcriber->line_is_open)
        transcriber->read(transcriber->user, &(struct transcript_row){.ends = true});
    transcriber->line_is_open = false;
}

static bool is_status_line(struct departure left)
{
    struct style style = row_style(left.row, 0);
    return left.grid && left.y == left.grid->rows - 1 &&
           (style.bg != COLOR_DEFAULT || style.attrs & ATTR_REVERSE);
}

static void take_row(void *user, const struct term_event *event)
{
    struct transcriber *transcriber = user;
    struct departure left = event->departure;
    struct transcript_row piece = {left.row, left.from, left.to, !transcriber->line_is_open,
                                   .ends = !left.goes_on};
    if (transcriber->skips_status_line && event->kind == TERM_ALTERNATE_ROW_LEAVES &&
        is_status_line(left))
        return;
    bool is_drawn = transcriber->with_images && piece.ends && left.to == row_text_end(left.row);
    if (is_drawn)
        piece.to = left.to = row_styled_end(left.row, left.row->length);
    bool has_fill = is_drawn && left.row->fill && !transcriber->is_narrowed;
    transcriber->has_begun |= left.row->id == transcriber->first_row;
    bool has_image = has_wanted_image(transcriber, left.row);
    if (has_image)
        piece.image_store = term_screen(transcriber->term)->image_store;
    if (transcriber->is_narrowed && left.to > 0 && !narrow(transcriber, &piece) && !has_image) {
        end_line(transcriber);
        return;
    }
    if (piece.begins) {
        bool is_blank = left.to == 0 && !has_image && !has_fill;
        transcriber->blank_lines += is_blank && transcriber->has_begun;
        if (is_blank || left.row->time < transcriber->from ||
            left.row->log_line < transcriber->first_log_line)
            return;
        piece.blank_lines = transcriber->blank_lines;
        transcriber->blank_lines = 0;
    }
    transcriber->has_begun = true;
    transcriber->line_is_open = !piece.ends;
    transcriber->read(transcriber->user, &piece);
}

void transcriber_begin(struct transcriber *transcriber, struct term *term)
{
    const struct screen *screen = term_screen(term);
    unsigned kinds =
        TERM_ROW_LEAVES | (transcriber->with_alternate ? TERM_ALTERNATE_ROW_LEAVES : 0);
    transcriber->term = term;
    transcriber->observer = (struct observer){kinds, take_row, transcriber, NULL};
    if (transcriber->keeps_leading_blanks)
        transcriber->first_row = screen->grid->screen[screen->cursor.y]->id;
    term_observe(term, &transcriber->observer);
}

void transcriber_end(struct transcriber *transcriber)
{
    term_unobserve(transcriber->term, &transcriber->observer);
    term_show_remaining_rows(transcriber->term, transcriber->observer);
    end_line(transcriber);
    transcriber->term = NULL;
}
