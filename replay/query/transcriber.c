#include "replay/query/transcriber.h"

static bool is_wanted(const struct transcriber *transcriber, struct cell cell)
{
    uint64_t count = transcriber->writes_to - transcriber->writes_from;
    uint32_t since = cell.write - (uint32_t)transcriber->writes_from - 1;
    /* Cells count in 32 bits, so what lies just before the range seems to lie far after it. */
    return cell.write && since < LESSER(count, UINT32_MAX - (UINT32_MAX >> 4));
}

/* Cells that were jumped over, as by a tab, stay with the text that follows them. */
static bool narrow(const struct transcriber *transcriber, struct transcript_piece *piece)
{
    const struct cell *cells = piece->row->cells;
    int first = piece->from;
    int end = piece->to;
    for (; first < end && !is_wanted(transcriber, cells[first]); first++)
        if (cells[first].write)
            piece->from = first + 1;
    for (; end > first && !is_wanted(transcriber, cells[end - 1]); end--)
        if (cells[end - 1].write)
            piece->ends = true;
    if (piece->ends)
        piece->to = end;
    return first < end;
}

static bool has_wanted_image(const struct transcriber *transcriber, const struct row *row)
{
    const struct gallery *gallery = term_screen(transcriber->term)->gallery;
    for (size_t i = 0; transcriber->with_images && i < row_slice_count(row); i++) {
        const struct placement *placement =
            gallery_placement(gallery, row->extras->slices[i].placement);
        if (placement &&
            (!transcriber->is_narrowed || (placement->write > transcriber->writes_from &&
                                           placement->write <= transcriber->writes_to)))
            return true;
    }
    return false;
}

static void end_line(struct transcriber *transcriber)
{
    if (transcriber->line_is_open)
        transcriber->read(transcriber->user, &(struct transcript_piece){.ends = true});
    transcriber->line_is_open = false;
}

static void take_row(void *user, const struct term_event *event)
{
    struct transcriber *transcriber = user;
    struct departure left = event->departure;
    struct transcript_piece piece = {left.row, left.from, left.to, !transcriber->line_is_open,
                                     .ends = !left.goes_on};
    transcriber->has_begun |= left.row->id == transcriber->first_row;
    bool has_image = has_wanted_image(transcriber, left.row);
    if (has_image)
        piece.gallery = term_screen(transcriber->term)->gallery;
    if (transcriber->is_narrowed && left.to > 0 && !narrow(transcriber, &piece) && !has_image) {
        end_line(transcriber);
        return;
    }
    if (piece.begins) {
        bool is_blank = left.to == 0 && !has_image;
        transcriber->blank_lines += is_blank && transcriber->has_begun;
        if (is_blank || left.row->time < transcriber->from)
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
