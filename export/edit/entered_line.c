#include "export/edit/entered_line.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/text.h"
#include "replay/term/ansi.h"

/*
 * Shells break and indent a long line as they like, so the text is looked for without its white
 * space, among the cells that are not blank.
 */
struct letters {
    struct letter {
        uint32_t code;
        struct point at;
    } * items;
    size_t count, capacity;
};

/* The cells of one line of the text, from the first to the one after the last. */
struct typed_span {
    struct point from, to;
};

static void add_letter(struct letters *letters, uint32_t code, struct point at)
{
    if (code <= ' ' || code_width(code) == 0)
        return;
    letters->items =
        mem_grow(letters->items, &letters->capacity, letters->count + 1, sizeof *letters->items);
    letters->items[letters->count++] = (struct letter){code, at};
}

static void read_screen(struct letters *letters, const struct screen *screen, struct point from)
{
    for (int y = from.y; y <= screen->cursor.y; y++) {
        const struct row *row = grid_row(screen->grid, y);
        for (int x = y == from.y ? from.x : 0; x < row->length; x++) {
            struct cluster text;
            row_read_cluster(row, x, &text);
            for (uint32_t i = 0; i < text.count; i++)
                add_letter(letters, text.codes[i], (struct point){x, y});
        }
    }
}

static bool stands_alone(const struct grid *grid, struct typed_span span)
{
    enum { RIGHT_MARGIN = 3 };
    const struct row *first = grid_row(grid, span.from.y);
    const struct row *last = grid_row(grid, span.to.y);
    uint32_t before = span.from.x > 0 ? row_text(first, span.from.x - 1) : ' ';
    bool is_right_prompt = false;
    for (int x = 0; span.to.x >= grid->cols - RIGHT_MARGIN && x < span.from.x; x++)
        is_right_prompt |= !first->cells[x].char_id && span.from.y == span.to.y;
    return !is_right_prompt && !(before < 0x80 && isalnum((int)before)) &&
           row_text(last, span.to.x) == ' ' && row_text(last, span.to.x + 1) == ' ';
}

/* Finds the last place that has the line, and leaves only the letters before it. */
static bool find_line(struct letters *shown, const struct grid *grid, const struct letters *line,
                      struct typed_span *span)
{
    for (size_t end = shown->count; end >= line->count; end--) {
        const struct letter *first = &shown->items[end - line->count];
        size_t same = 0;
        while (same < line->count && first[same].code == line->items[same].code)
            same++;
        if (same < line->count)
            continue;
        *span = (struct typed_span){first->at, shown->items[end - 1].at};
        span->to.x += row_cell_width(grid_row(grid, span->to.y), span->to.x);
        if (stands_alone(grid, *span)) {
            shown->count = end - line->count;
            return true;
        }
    }
    return false;
}

/* Appends a span for each line of the text that is not blank, the last first. */
static bool find_text(const struct screen *screen, struct point from, const char *text,
                      struct buf *spans)
{
    struct letters shown = {0};
    struct letters line = {0};
    read_screen(&shown, screen, from);
    bool ok = true;
    for (const char *end = strchr(text, '\0'), *start; ok && end > text;
         end = start - (start > text)) {
        for (start = end; start > text && start[-1] != '\n';)
            start--;
        line.count = 0;
        for (const char *at = start; at < end;) {
            uint32_t code;
            at += text_decode(at, end - at, &code);
            add_letter(&line, code, from);
        }
        struct typed_span span = {0};
        ok = line.count == 0 || find_line(&shown, screen->grid, &line, &span);
        buf_add(spans, &span, ok && line.count > 0 ? sizeof span : 0);
    }
    free(shown.items);
    free(line.items);
    return ok && spans->length > 0;
}

/* Output without a last newline stands before the prompt, in its row. */
static struct point find_start(const struct grid *grid, struct prompt_start start)
{
    for (int y = grid->rows - 1; y >= -grid->history_count; y--) {
        const struct row *row = grid_row(grid, y);
        int x = row->id == start.row ? row_text_end(row) : -1;
        while (x > 0 && (!row->cells[x - 1].char_id ||
                         char_id_is_after(row->cells[x - 1].char_id, (uint32_t)start.char_count)))
            x--;
        if (x >= 0)
            return (struct point){x, y};
    }
    return (struct point){0, 0};
}

/* bash draws its prompt again below a list of completions, and without marks nothing says so. */
static struct point skip_earlier_prompts(const struct grid *grid, struct point start,
                                         struct point input)
{
    const struct row *last = grid_row(grid, input.y);
    for (int y = start.y; input.x > 0 && y < input.y; y++) {
        int x = 0;
        while (x < input.x && row_text(grid_row(grid, y), x) == row_text(last, x))
            x++;
        if (x == input.x && row_text(last, 0) != ' ')
            return (struct point){0, input.y - (y - start.y)};
    }
    return start;
}

static void write_cells(const struct grid *grid, struct point from, struct point to,
                        struct buf *out)
{
    struct ansi_writer writer = {out, .blanks_concealed = true, .writes_links = true};
    for (int y = from.y; y <= to.y; y++) {
        const struct row *row = grid_row(grid, y);
        bool wraps = y < to.y && row->wrapped && row_text_end(grid_row(grid, y + 1)) > 0;
        int end = y == to.y ? to.x : wraps ? row->length : row_styled_end(row, row->length);
        ansi_write_cells(&writer, row, y == from.y ? from.x : 0, end);
        if (y < to.y && !wraps) {
            ansi_set_pen(&writer, &(struct style){0});
            buf_add_string(out, "\r\n");
        }
    }
    ansi_set_pen(&writer, &(struct style){0});
}

static void add_key(struct entered_line *line, const struct grid *grid, struct point from,
                    struct point to)
{
    write_cells(grid, from, to, &line->keys);
    buf_add_char(&line->keys, '\0');
    line->key_count++;
}

static void add_keys(struct entered_line *line, const struct grid *grid, struct typed_span span)
{
    for (struct point at = span.from, next; at.y < span.to.y || at.x < span.to.x; at = next) {
        const struct row *row = grid_row(grid, at.y);
        next = at.y < span.to.y && at.x >= row_line_end(row) ? (struct point){0, at.y + 1} : at;
        next.x += row_cell_width(grid_row(grid, next.y), next.x);
        add_key(line, grid, at, next);
    }
}

/* Moves *end past it, if there is one. */
static void read_right_prompt(struct entered_line *line, const struct grid *grid, struct point *end)
{
    const struct row *row = grid_row(grid, end->y);
    struct point from = *end;
    int last = row_styled_end(row, row->length);
    while (from.x < last && !row_hash_cell(row, from.x))
        from.x++;
    if (from.x >= last)
        return;
    end->x = last;
    buf_printf(&line->right_prompt, "\0337\033[%dG", from.x + 1);
    write_cells(grid, from, *end, &line->right_prompt);
    buf_add_string(&line->right_prompt, "\0338");
}

bool entered_line_read(struct entered_line *line, const struct screen *screen,
                       const struct screen *masked, struct prompt_start start, const char *text)
{
    const struct grid *grid = masked->grid;
    struct point from = find_start(screen->grid, start);
    struct buf found = {0};
    if (screen->alternate || !find_text(screen, from, text, &found)) {
        buf_free(&found);
        return false;
    }
    const struct typed_span *last = (const struct typed_span *)found.data;
    const struct typed_span *first = last + found.length / sizeof *last - 1;
    struct point end = last->to;
    write_cells(grid, skip_earlier_prompts(screen->grid, from, first->from), first->from,
                &line->prompt);
    for (const struct typed_span *span = first; span > last; span--) {
        add_keys(line, grid, *span);
        add_key(line, grid, span->to, span[-1].from);
    }
    add_keys(line, grid, *last);
    if (first->from.y == end.y)
        read_right_prompt(line, grid, &end);
    if (screen->cursor.y > end.y)
        write_cells(grid, end, screen->cursor, &line->rest);
    else if (screen->cursor.x == 0)
        buf_add_char(&line->rest, '\r');
    buf_free(&found);
    return true;
}

void entered_line_free(struct entered_line *line)
{
    buf_free(&line->prompt);
    buf_free(&line->right_prompt);
    buf_free(&line->keys);
    buf_free(&line->rest);
}
