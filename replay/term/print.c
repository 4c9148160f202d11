/* Text into cells: character sets, clusters, wrapping, insert mode and masks. */
#include "replay/term/cluster.h"
#include "replay/term/internal.h"

static uint32_t translate(char charset, char byte)
{
    static const uint16_t line_drawing[] = u" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";
    if (charset == '0' && byte >= '_')
        return line_drawing[byte - '_'];
    return charset == 'A' && byte == '#' ? u'£' : (uint32_t)byte;
}

static bool is_masked(const struct term *term, uint32_t write, size_t *run)
{
    *run = SIZE_MAX;
    return term->hooks.masked && write_set_has(term->hooks.masked, write, run);
}

/* What the echo has in place of each cell's text, or 0 if it has the text itself. */
static char stand_in(const struct style *style, bool masked)
{
    if (style->attrs & ATTR_CONCEAL)
        return ' ';
    return masked ? '*' : 0;
}

static int right_edge(const struct term *term)
{
    return term->screen.cursor.x < term->margins.right ? term->margins.right
                                                       : term->screen.grid->cols;
}

static void wrap(struct term *term)
{
    struct grid *grid = term->screen.grid;
    int y = term->screen.cursor.y;
    bool moves_on = y < grid->rows - 1 || y == term->margins.bottom - 1;
    grid->screen[y]->wrapped = moves_on && term->margins.right - term->margins.left == grid->cols;
    control_return(term);
    control_index(term);
}

/* Takes `count` cells at the cursor, which must fit, and moves past them. */
static inline struct cell *advance(struct term *term, int count)
{
    struct point at = term->screen.cursor;
    struct grid *grid = term->screen.grid;
    int edge = right_edge(term);
    if (term->modes & MODE_INSERT)
        edit_shift(term, -count);
    if (at.x < grid->screen[at.y]->length)
        watch_before_destroying(&term->watch, grid,
                                (struct rect){at.x, at.y, at.x + count, at.y + 1});
    term->wrap_pending = at.x + count == edge;
    term->screen.cursor.x = at.x + count - term->wrap_pending;
    term->just_homed = false;
    return grid_claim(grid, at, count);
}

static void make_room(struct term *term, int width, bool echoed_as_narrow)
{
    struct point *cursor = &term->screen.cursor;
    int edge = right_edge(term);
    if (!term->wrap_pending && cursor->x + width <= edge)
        return;
    if (!(term->modes & MODE_AUTOWRAP))
        return;
    if (!term->wrap_pending) {
        edit_erase(term, (struct rect){cursor->x, cursor->y, edge, cursor->y + 1});
        if (echoed_as_narrow)
            term_echo(term, " ");
    }
    wrap(term);
}

static inline void put(struct term *term, cluster text, int width, uint32_t write,
                       const struct style *style, bool masked)
{
    term->last_printed = text;
    if (width > term->margins.right - term->margins.left) {
        text = REPLACEMENT_CHARACTER;
        width = 1;
    }
    if (width == 2 && !(term->modes & MODE_AUTOWRAP) &&
        term->screen.cursor.x + 2 > right_edge(term)) {
        term->last_printed = 0;
        return;
    }
    make_room(term, width, stand_in(style, masked));
    struct cell *cells = advance(term, width);
    cells[0] = (struct cell){masked ? '*' : text, write, *style};
    if (width == 2)
        cells[1] = (struct cell){masked ? '*' : CELL_TAIL, write, *style};
}

static void print_cluster(struct term *term, cluster text, int width, cluster as_sent)
{
    size_t run;
    uint32_t write = (uint32_t)++term->writes;
    bool masked = is_masked(term, write, &run);
    put(term, text, width, write, &term->pen, masked);
    char hidden = stand_in(&term->pen, masked);
    if (term->hooks.echo && hidden)
        buf_add_repeated(term->hooks.echo, hidden, width);
    else if (term->hooks.echo)
        cluster_write(term->hooks.echo, as_sent);
}

/* Prints as much plain ASCII as fits the row, and returns how much that was. */
static size_t print_run(struct term *term, const char *text, size_t length)
{
    size_t unmasked;
    if (is_masked(term, (uint32_t)term->writes + 1, &unmasked) || term->pen.attrs & ATTR_CONCEAL) {
        print_cluster(term, text[0], 1, text[0]);
        return 1;
    }
    make_room(term, 1, false);
    size_t room = right_edge(term) - term->screen.cursor.x;
    size_t count = LESSER(LESSER(length, unmasked), room);
    struct cell *cells = advance(term, (int)count);
    const struct style pen = term->pen;
    uint32_t write = (uint32_t)term->writes;
    for (size_t i = 0; i < count; i++)
        cells[i] = (struct cell){(unsigned char)text[i], ++write, pen};
    term->writes += count;
    term->last_printed = (unsigned char)text[count - 1];
    if (term->hooks.echo)
        buf_add(term->hooks.echo, text, count);
    return count;
}

void print_ascii(struct term *term, const char *text, size_t length)
{
    for (size_t at = 0, count; at < length; at += count) {
        int slot = term->single_shift ? term->single_shift : term->charsets.active;
        char charset = term->charsets.designated[slot];
        count = 1;
        if (charset || term->single_shift)
            print_cluster(term, translate(charset, text[at]), 1, text[at]);
        else
            count = print_run(term, text + at, length - at);
        term->single_shift = 0;
        term->bytes += count;
    }
}

/* Adds a code point to the character before the cursor, which it may widen. */
static void extend_last(struct term *term, uint32_t code)
{
    struct point *cursor = &term->screen.cursor;
    struct row *row = term->screen.grid->screen[cursor->y];
    int x = cursor->x - !term->wrap_pending;
    if (x < 0)
        return;
    row_extend(row, x + 1);
    x -= row->cells[x].text == CELL_TAIL;
    struct cell model = row->cells[x];
    size_t run;
    bool masked = is_masked(term, model.write, &run);
    cluster before = term->last_printed ? term->last_printed : model.text;
    cluster text = cluster_extend(before, code);
    bool widens = cluster_width(text) > cluster_width(before);
    /* Away from its base, a selector would push other text aside. */
    if (widens && !term->last_printed)
        return;
    char hidden = stand_in(&model.style, masked);
    if (term->hooks.echo && (!hidden || widens))
        text_add_code(term->hooks.echo, hidden ? (uint32_t)hidden : code);
    if (widens) {
        cursor->x = x;
        term->wrap_pending = false;
        if (term->modes & MODE_INSERT)
            edit_shift(term, 1);
        put(term, text, 2, model.write, &model.style, masked);
        return;
    }
    if (term->last_printed)
        term->last_printed = text;
    if (!masked && cluster_width(text) == row_cell_width(row, x))
        row->cells[x].text = text;
    row_touch(row, x, x + 1);
}

void print_code(struct term *term, uint32_t code)
{
    int width = code_width(code);
    if (width == 0 || (term->last_printed && cluster_absorbs(term->last_printed, code)))
        extend_last(term, code);
    else
        print_cluster(term, code, width, code);
}

void print_end_cluster(struct term *term)
{
    /* The echo may have left out the token that ends it; a lone ST does nothing else. */
    const struct buf *echo = term->hooks.echo;
    if (term->last_printed > 0x7f && echo &&
        (echo->length == 0 || echo->data[echo->length - 1] & 0x80) &&
        cluster_can_absorb(term->last_printed))
        term_echo(term, "\033\\");
    term->last_printed = 0;
}

void print_repeat(struct term *term, cluster text, int count)
{
    int width = cluster_width(text);
    if (text && text < 0x7f) {
        term->scratch.length = 0;
        buf_add_repeated(&term->scratch, (char)text, count);
        while (count > 0)
            count -= (int)print_run(term, term->scratch.data, count);
    }
    for (; text && count > 0; count--) {
        print_end_cluster(term);
        print_cluster(term, text, width, text);
    }
}

void print_alignment_pattern(struct term *term)
{
    struct grid *grid = term->screen.grid;
    edit_erase(term, whole_screen(term));
    for (int y = 0; y < grid->rows; y++) {
        struct cell *cells = grid_claim(grid, (struct point){0, y}, grid->cols);
        for (int x = 0; x < grid->cols; x++)
            cells[x] = (struct cell){.text = 'E'};
    }
}
