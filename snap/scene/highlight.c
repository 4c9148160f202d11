#include "snap/scene/highlight.h"

void highlight_forget(struct highlight *highlight)
{
    highlight->line.grid = NULL;
}

static void search_line(struct highlight *highlight, const struct grid *grid, int y)
{
    const struct buf *text = &highlight->line.text;
    line_read(&highlight->line, grid, y);
    highlight->is_marked.length = 0;
    buf_add_repeated(&highlight->is_marked, false, text->length);
    for (struct span match = {0};
         pattern_next(highlight->pattern, text->data, text->length, &match);)
        memset(highlight->is_marked.data + match.start, true, match.end - match.start);
}

void highlight_mark_row(struct highlight *highlight, const struct grid *grid, int y, bool *marks)
{
    const struct line *line = &highlight->line;
    if (line->grid != grid || y < line->first_row || y > line->last_row)
        search_line(highlight, grid, y);
    const struct line_part *part = &line->parts[y - line->first_row];
    size_t at = part->offset;
    for (int x = 0; x < part->to && at < line->text.length; x++) {
        if (row_text(part->row, x) == CELL_TAIL)
            continue;
        marks[x] = highlight->is_marked.data[at];
        highlight->has_matched |= marks[x];
        at += row_bytes_of_cell(part->row, x);
        if (row_cell_width(part->row, x) == 2)
            marks[x + 1] = marks[x];
    }
}

void highlight_free(struct highlight *highlight)
{
    pattern_free(highlight->pattern);
    line_free(&highlight->line);
    buf_free(&highlight->is_marked);
}
