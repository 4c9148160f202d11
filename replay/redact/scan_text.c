#include "replay/redact/scan_text.h"

enum {
    LONGEST_SECRET = 4096, /* in cells */
    MOST_GAPS = 16,        /* that a built-in kind's label and value have between them */
    NEAR = 240,            /* cells within which a short label shows whether it has a value */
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

static void learn_row(struct passages *passages, const struct pane *pane, int y,
                      struct row_memo *memo)
{
    memo->goes_on = find_seam(pane, y).end != NO_SEAM;
    const struct buf *text = &read_rows(passages, pane, y, y + memo->goes_on, MAX_SCREEN_SIDE,
                                        memo->goes_on ? MARGIN : MAX_SCREEN_SIDE)
                                  ->text;
    memo->has_anchor = matcher_sees_anchor(passages->matcher, text);
    for (const char *at = text->data; memo->gaps < MOST_GAPS && (at = strchr(at, ' '));
         memo->gaps++)
        at += strspn(at, " ");
}

/* Of a row, with the beginning of the next if it goes on there. */
static inline struct row_memo *recall(struct passages *passages, const struct pane *pane, int y)
{
    const struct row *row = grid_row(pane->grid, y);
    uint64_t next = y + 1 < pane->grid->rows ? grid_row(pane->grid, y + 1)->revision : 0;
    uint32_t place = (pane->left * (MAX_SCREEN_SIDE + 1) + pane->right) * 2 + pane->joins_breaks;
    uint32_t shape = 2 * place + row->wrapped;
    struct row_memo *memo = &passages->memos[(row->id + (uint64_t)97 * place) % ROW_MEMOS];
    if (memo->revision != row->revision || memo->next_revision != next || memo->shape != shape) {
        *memo = (struct row_memo){row->revision, next, .shape = shape};
        learn_row(passages, pane, y, memo);
    }
    return memo;
}

static int rows_near(const struct pane *pane)
{
    return 1 + (NEAR - 1) / (pane->right - pane->left);
}

/* Row y has an anchor, and the rows that are near below it go on from it. */
static bool runs_far(struct passages *passages, const struct pane *pane, int y,
                     struct row_memo *memo)
{
    int last = y + rows_near(pane);
    uint64_t revisions = 1;
    for (int i = y; i <= last; i++)
        revisions = revisions * 0x9e3779b97f4a7c15U + grid_row(pane->grid, i)->revision;
    if (memo->near_revisions != revisions) {
        struct line *line = read_rows(passages, pane, y, last, MAX_SCREEN_SIDE, MAX_SCREEN_SIDE);
        memo->runs_far = matcher_judge_end(passages->matcher, &line->text) == MAY_RUN_ON;
    }
    memo->near_revisions = revisions;
    return memo->runs_far;
}

/* The rows around a change that a secret in it could reach. */
struct reach {
    int top;
    bool has_anchor; /* near the change */
    bool needs_all;  /* a match may come from further away */
};

static void reach_up(struct passages *passages, const struct pane *pane, struct reach *reach)
{
    bool any_shape = matcher_has_own_patterns(passages->matcher);
    int near = reach->top - rows_near(pane);
    int limit = GREATER(reach->top - 1 - LONGEST_SECRET / (pane->right - pane->left),
                        -pane->grid->history_count);
    if (find_seam(pane, reach->top - 1).end == NO_SEAM)
        return;
    for (int gaps = 0; reach->top > limit && (any_shape || gaps < MOST_GAPS); reach->top--) {
        int y = reach->top - 1;
        struct row_memo *memo = recall(passages, pane, y);
        if (!memo->goes_on)
            break;
        gaps += memo->gaps;
        if (memo->has_anchor && y >= near)
            reach->has_anchor = true;
        else if (memo->has_anchor && !reach->needs_all)
            reach->needs_all = runs_far(passages, pane, y, memo);
    }
}

static int reach_down(struct passages *passages, const struct pane *pane, int y, int most_rows)
{
    bool any_shape = matcher_has_own_patterns(passages->matcher);
    for (int gaps = 0;
         most_rows > 0 && (any_shape || gaps < MOST_GAPS) && find_seam(pane, y).end != NO_SEAM;
         most_rows--)
        gaps += recall(passages, pane, ++y)->gaps;
    return y;
}

static struct line *read_around(struct passages *passages, const struct pane *pane, int first,
                                int last)
{
    const int all = MAX_SCREEN_SIDE;
    struct reach reach = {first, .needs_all = matcher_has_own_patterns(passages->matcher)};
    reach_up(passages, pane, &reach);
    bool goes_on = find_seam(pane, last).end != NO_SEAM;
    if (reach.top == first && !goes_on)
        return read_rows(passages, pane, first, last, all, all);
    for (int y = first; !reach.has_anchor && !reach.needs_all && y <= last; y++)
        reach.has_anchor = recall(passages, pane, y)->has_anchor;
    if (reach.has_anchor && !reach.needs_all) {
        int top = GREATER(reach.top, first - rows_near(pane));
        int bottom = reach_down(passages, pane, last, rows_near(pane));
        struct line *near = read_rows(passages, pane, top, bottom, all, all);
        enum ending ending = matcher_judge_end(passages->matcher, &near->text);
        if (ending != MAY_RUN_ON)
            return ending == HAS_MATCHES || passages->wants_all ? near : NULL;
    }
    if (reach.has_anchor || reach.needs_all) {
        int bottom =
            reach_down(passages, pane, last, 1 + LONGEST_SECRET / (pane->right - pane->left));
        return read_rows(passages, pane, reach.top, bottom, all, all);
    }
    if (!passages->wants_all)
        return NULL;
    bool comes_on = reach.top < first;
    return read_rows(passages, pane, comes_on ? first - 1 : first, goes_on ? last + 1 : last,
                     comes_on ? MARGIN : all, goes_on ? MARGIN : all);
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

/* Leaves NULs after it, so that it can be scanned past its end. Tells if it is all ASCII. */
static bool sketch(struct passages *passages, const struct row *row)
{
    bool is_ascii = row_sketch(row, passages->sketch);
    memset(passages->sketch + row->length, 0, SCAN_BYTES);
    return is_ascii;
}

/* The column of the sketched row's next border, or its length. */
static inline int next_border(const struct passages *passages, const struct row *row, int x)
{
    while (x < row->length) {
        scanned bytes = scan_load(passages->sketch + x);
        int plain = scan_first((bytes == '|') | (bytes < 0));
        x += plain;
        if (plain < SCAN_BYTES && is_border(row->cells[x].text))
            return x;
        x += plain < SCAN_BYTES;
    }
    return row->length;
}

static void read_panes(struct passages *passages, const struct grid *grid, int y)
{
    const struct row *row = grid_row(grid, y);
    struct pane pane = {grid, 0, grid->cols, true};
    read_pane(passages, &pane, y);
    sketch(passages, row);
    for (int x = 0; (x = next_border(passages, row, x)) < row->length; x++) {
        pane.right = x;
        read_pane(passages, &pane, y);
        pane = (struct pane){grid, x + 1, grid->cols, true};
    }
    if (pane.left > 0)
        read_pane(passages, &pane, y);
}

static bool was_printed_on(const struct row *row)
{
    for (int x = 0; x < row->length && row->aligned_at != row->revision; x++)
        if (row->cells[x].write)
            return true;
    return false;
}

/* Nearly every line of a log is: it stands alone, and has neither an anchor nor a border. */
static bool is_plainly_harmless(struct passages *passages, const struct grid *grid, int y)
{
    const struct row *row = grid_row(grid, y);
    const struct row *above = y > -grid->history_count ? grid_row(grid, y - 1) : row;
    bool may_be_joined =
        row->wrapped || above->wrapped || row->length == grid->cols || above->length == grid->cols;
    if (may_be_joined || passages->wants_all || matcher_has_own_patterns(passages->matcher))
        return false;
    bool is_ascii = sketch(passages, row);
    if (matcher_sees_anchor(passages->matcher, &(struct buf){passages->sketch, row->length, 0}))
        return false;
    return is_ascii ? !memchr(passages->sketch, '|', row->length)
                    : next_border(passages, row, 0) == row->length;
}

void passages_read(struct passages *passages, const struct grid *grid, int first_changed,
                   int last_changed)
{
    if (first_changed == last_changed && (is_plainly_harmless(passages, grid, first_changed) ||
                                          !was_printed_on(grid_row(grid, first_changed))))
        return;
    struct line *passage = read_around(passages, &(struct pane){grid, 0, grid->cols, false},
                                       first_changed, last_changed);
    if (passage)
        passages->read(passages->user, passage);
    for (int y = first_changed; y <= last_changed; y++)
        read_panes(passages, grid, y);
}

void passages_free(struct passages *passages)
{
    line_free(&passages->line);
}
