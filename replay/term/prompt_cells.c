#include "replay/term/prompt_cells.h"

#include "replay/term/line.h"
#include "replay/term/mark.h"
#include "replay/term/typed_line.h"

enum { PANE_BORDER = u'│' };

struct cell cells_at(struct cells cells, int offset)
{
    const struct row *row = grid_row(cells.grid, cells.first_row);
    for (int y = cells.first_row;
         row->wrapped && offset >= row->length && y + 1 < cells.grid->rows;) {
        offset -= row->length;
        row = grid_row(cells.grid, ++y);
    }
    return offset < row->length ? row->cells[offset] : (struct cell){.text = ' '};
}

uint32_t cells_text_at(struct cells cells, int offset)
{
    return offset < cells.from ? ' ' : MIN(cells_at(cells, offset).text, FIRST_LONG_CLUSTER);
}

struct cells cells_newer_than(struct cells cells, uint64_t char_count)
{
    while (char_count && cells.from < cells.to && cells_at(cells, cells.from).char_id &&
           !char_id_is_after(cells_at(cells, cells.from).char_id, (uint32_t)char_count))
        cells.from++;
    return cells;
}

bool is_too_long_for_prompt(const struct grid *grid, int y)
{
    enum { MAX_ROWS = 4 };
    int above = 0;
    while (above < MAX_ROWS && y - above > -grid->history_count &&
           grid_row(grid, y - above - 1)->wrapped)
        above++;
    return above == MAX_ROWS;
}

struct cells cells_before_cursor(const struct screen *screen, uint64_t char_count)
{
    const struct grid *grid = screen->grid;
    struct point cursor = screen->cursor;
    if (is_too_long_for_prompt(grid, cursor.y))
        return (struct cells){grid, cursor.y, 0, 0};
    struct cells cells = {grid, line_first_row(grid, cursor.y), 0,
                          (int)input_start_at(grid, cursor).offset};
    for (int x = 0; screen->alternate && x < cursor.x; x++)
        if (row_text(grid->screen[cursor.y], x) == PANE_BORDER)
            cells = (struct cells){grid, cursor.y, x + 1, cursor.x};
    cells = cells_newer_than(cells, char_count);
    cells.from = cells_count(cells) > MAX_PROMPT ? cells.to : cells.from;
    return cells;
}

static bool has_text(struct cells cells, uint32_t text)
{
    for (int at = cells.from; at < cells.to; at++)
        if (cells_text_at(cells, at) == text)
            return true;
    return false;
}

bool cells_end_like_prompt(struct cells cells)
{
    uint32_t last = cells_text_at(cells, cells.to - 1);
    if (last != ' ')
        return (last == '$' || last == '#') && has_text(cells, '@');
    uint32_t sign = cells_text_at(cells, cells.to - 2);
    return is_prompt_sign(sign == ' ' ? cells_text_at(cells, cells.to - 3) : sign) ||
           cells_text_at(cells, cells.from) == u'➜';
}

struct cells cells_up_to_sign(struct cells cells)
{
    for (cells.to = cells.from + 2; cells.to <= cells.from + MAX_PROMPT; cells.to++)
        if (cells_text_at(cells, cells.to - 1) == ' ' &&
            is_prompt_sign(cells_text_at(cells, cells.to - 2)))
            return cells;
    cells.to = cells.from;
    return cells;
}
