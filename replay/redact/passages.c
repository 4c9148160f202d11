#include "replay/redact/passages.h"

enum {
    LONGEST_SECRET = 4096, /* in cells */
    MOST_GAPS = 16,        /* that a built-in kind's label and value have between them */
    MARGIN = 32,           /* cells, more than any anchor or shortest piece */
    NARROWEST_PANE = 12,
    WIDEST_GUTTER = 12,
    NO_SEAM = -1,
};

/* Columns between two borders or edges, and how rows are joined in them. */
struct pane {
    const struct grid *grid;
    int left, right;
    bool joins_breaks;
};

static bool is_border(uint32_t text)
{
    if (text < u'│')
        return text == '|';
    return text == u'│' || text == u'┃' || text == u'║' || text == u'▏' || text == u'▕' ||
           text == u'▌' || text == u'▐';
}

static bool is_digit(uint32_t text)
{
    return text >= '0' && text <= '9';
}

static bool has_borders(const struct pane *pane, const struct row *row)
{
    return (pane->left == 0 || is_border(row_text(row, pane->left - 1))) &&
           (pane->right == pane->grid->cols || is_border(row_text(row, pane->right)));
}

/* Where the row's share ends if a word runs into the edge there, else NO_SEAM. */
static int find_break(const struct pane *pane, const struct row *row)
{
    int end = pane->right;
    /* Boxes pad their text; tables drawn with | do too, but their cells are not one text. */
    if (row_text(row, end - 1) == ' ' && row_text(row, end) >= u'│')
        end--;
    uint32_t last = row_text(row, end - 1);
    return is_graphic_ascii(last) && last != '|' && has_borders(pane, row) ? end : NO_SEAM;
}

/* The column after a line number and its space, or the pane's left edge if there is none. */
static int skip_number(const struct pane *pane, const struct row *row)
{
    int x = pane->left;
    int limit = LESSER(pane->left + WIDEST_GUTTER, pane->right - 1);
    while (x < limit && row_text(row, x) == ' ')
        x++;
    int first_digit = x;
    while (x < limit && is_digit(row_text(row, x)))
        x++;
    return x > first_digit && row_text(row, x) == ' ' ? x + 1 : pane->left;
}

/* Where the text of the row below goes on, past its gutter; NO_SEAM if it is a new line. */
static int find_continuation(const struct pane *pane, const struct row *above,
                             const struct row *row)
{
    int x = skip_number(pane, row);
    if (x != skip_number(pane, above))
        x = pane->left;
    for (int i = pane->left; i < x; i++)
        if (row_text(row, i) != row_text(above, i))
            return NO_SEAM;
    int limit = LESSER(x + WIDEST_GUTTER, pane->right - 1);
    while (x < limit && !is_graphic_ascii(row_text(row, x)) && !is_border(row_text(row, x)))
        x++;
    uint32_t first = row_text(row, x);
    return is_graphic_ascii(first) && first != '|' && has_borders(pane, row) ? x : NO_SEAM;
}

/* How row y joins the next: where its share ends, and where that of the next begins. */
struct seam {
    int end, next_start;
    bool is_break; /* the program's, so the terminal would read it otherwise */
};

static struct seam find_seam(const struct pane *pane, int y)
{
    const struct grid *grid = pane->grid;
    if (y < -grid->history_count || y >= grid->rows - 1)
        return (struct seam){.end = NO_SEAM};
    const struct row *row = grid_row(grid, y);
    bool is_wrap = row->wrapped && pane->right - pane->left == grid->cols;
    int end = pane->joins_breaks ? find_break(pane, row) : NO_SEAM;
    int start = end == NO_SEAM ? NO_SEAM : find_continuation(pane, row, grid_row(grid, y + 1));
    /* One space after a wrap is just the space between two words. */
    if (start != NO_SEAM && (!is_wrap || start > 1))
        return (struct seam){end, start, true};
    return (struct seam){.end = is_wrap ? row->length : NO_SEAM};
}

/* Of the first and the last row it reads no more than `head` and `tail` cells. */
static struct line *read_rows(struct passages *passages, const struct pane *pane, int first,
                              int last, int head, int tail)
{
    struct line *line = &passages->line;
    line_begin(line, pane->grid, first);
    for (int y = first, start = pane->left; y <= last; y++) {
        struct seam seam = find_seam(pane, y);
        int end = seam.end == NO_SEAM ? LESSER(row_text_end(grid_row(pane->grid, y)), pane->right)
                                      : seam.end;
        if (y == first)
            start = GREATER(start, end - head);
        line_add(line, y, start, y == last ? LESSER(end, start + tail) : end);
        start = seam.next_start;
    }
    line_end(line);
    return line;
}

/* Of a row, with the beginning of the next if it goes on there. */
static const struct row_memo *recall(struct passages *passages, const struct pane *pane, int y)
{
    const struct grid *grid = pane->grid;
    uint64_t revision = grid_row(grid, y)->revision;
    uint64_t next = y + 1 < grid->rows ? grid_row(grid, y + 1)->revision : 0;
    uint64_t shape = (pane->left * (MAX_SCREEN_SIDE + 1) + pane->right) * 2 + pane->joins_breaks;
    uint64_t key =
        mem_hash((uint64_t[]){revision, next, shape, grid_row(grid, y)->wrapped}, 4 * sizeof key);
    struct row_memo *memo = &passages->memos[(grid_row(grid, y)->id + 97 * shape) % ROW_MEMOS];
    if (memo->key == key)
        return memo;
    bool goes_on = find_seam(pane, y).end != NO_SEAM;
    const struct buf *text = &read_rows(passages, pane, y, y + goes_on, MAX_SCREEN_SIDE,
                                        goes_on ? MARGIN : MAX_SCREEN_SIDE)
                                  ->text;
    *memo = (struct row_memo){key, 0, matcher_sees_anchor(passages->matcher, text)};
    for (const char *at = text->data; memo->gaps < MOST_GAPS && (at = strchr(at, ' '));
         memo->gaps++)
        at += strspn(at, " ");
    return memo;
}

/* Goes up or down from row y while a secret could reach that far. Returns the last row. */
static int reach_out(struct passages *passages, const struct pane *pane, int y, int step,
                     bool *has_anchor)
{
    bool any_shape = matcher_has_own_patterns(passages->matcher);
    for (int cells = 0, gaps = 0; cells < LONGEST_SECRET && gaps < MOST_GAPS &&
                                  find_seam(pane, step < 0 ? y - 1 : y).end != NO_SEAM;
         cells += pane->right - pane->left) {
        y += step;
        if (any_shape)
            continue;
        const struct row_memo *memo = recall(passages, pane, y);
        gaps += memo->gaps;
        *has_anchor |= memo->has_anchor;
    }
    return y;
}

static struct line *read_around(struct passages *passages, const struct pane *pane, int first,
                                int last)
{
    bool may_match = matcher_has_own_patterns(passages->matcher);
    int top = reach_out(passages, pane, first, -1, &may_match);
    int bottom = reach_out(passages, pane, last, 1, &may_match);
    bool is_alone = top == first && bottom == last;
    for (int y = first; !is_alone && !may_match && y <= last; y++)
        may_match = recall(passages, pane, y)->has_anchor;
    if (may_match || is_alone)
        return read_rows(passages, pane, top, bottom, MAX_SCREEN_SIDE, MAX_SCREEN_SIDE);
    if (!passages->wants_all)
        return NULL;
    return read_rows(passages, pane, first - (top < first), last + (bottom > last),
                     top < first ? MARGIN : MAX_SCREEN_SIDE,
                     bottom > last ? MARGIN : MAX_SCREEN_SIDE);
}

static void read_pane(struct passages *passages, const struct pane *pane, int y)
{
    if (pane->right - pane->left < LESSER(NARROWEST_PANE, pane->grid->cols) ||
        !(find_seam(pane, y - 1).is_break || find_seam(pane, y).is_break))
        return;
    struct line *passage = read_around(passages, pane, y, y);
    if (passage)
        passages->read(passages->user, passage);
}

static void read_panes(struct passages *passages, const struct grid *grid, int y,
                       bool may_have_borders)
{
    const struct row *row = grid_row(grid, y);
    struct pane pane = {grid, 0, grid->cols, true};
    read_pane(passages, &pane, y);
    for (int x = 0; may_have_borders && x < row->length; x++) {
        if (!is_border(row->cells[x].text))
            continue;
        pane.right = x;
        read_pane(passages, &pane, y);
        pane = (struct pane){grid, x + 1, grid->cols, true};
    }
    if (pane.left > 0)
        read_pane(passages, &pane, y);
}

/* Nearly every line of a log. */
static bool stands_alone(const struct grid *grid, int y)
{
    const struct row *row = grid_row(grid, y);
    const struct row *above = y > -grid->history_count ? grid_row(grid, y - 1) : row;
    return !row->wrapped && !above->wrapped && row->length < grid->cols &&
           above->length < grid->cols;
}

static bool may_have_borders(const struct buf *text)
{
    return memchr(text->data, '|', text->length) || memchr(text->data, *u8"│", text->length);
}

void passages_read(struct passages *passages, const struct grid *grid, int first_changed,
                   int last_changed)
{
    struct line *passage = &passages->line;
    bool is_alone = first_changed == last_changed && stands_alone(grid, first_changed);
    if (is_alone) {
        line_begin(passage, grid, first_changed);
        line_add(passage, first_changed, 0, row_text_end(grid_row(grid, first_changed)));
        line_end(passage);
    } else {
        passage = read_around(passages, &(struct pane){grid, 0, grid->cols, false}, first_changed,
                              last_changed);
    }
    bool borders = !passage || may_have_borders(&passage->text);
    if (passage)
        passages->read(passages->user, passage);
    for (int y = first_changed; (borders || !is_alone) && y <= last_changed; y++)
        read_panes(passages, grid, y, borders);
}

void passages_free(struct passages *passages)
{
    line_free(&passages->line);
}
