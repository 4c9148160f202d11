#include "replay/redact/scan_text.h"

enum {
    LONGEST_SECRET = 4096, /* in cells */
    MAX_GAPS = 16,         /* that a built-in kind's label and value have between them */
    NEAR = 240,            /* cells within which a short label shows whether it has a value */
    MARGIN = 32,           /* cells, more than any keyword or shortest piece */
    NARROWEST_PANE = 12,
    WIDEST_GUTTER = 12,
    NO_ROW_JOIN = -1,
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

/* Where the row's share ends if a word runs into the edge there, else NO_ROW_JOIN. */
static int find_break(const struct pane *pane, const struct row *row)
{
    int end = pane->right;
    /* Boxes pad their text; tables drawn with | do too, but their cells are not one text. */
    if (row_text(row, end - 1) == ' ' && row_text(row, end) >= u'│')
        end--;
    uint32_t last = row_text(row, end - 1);
    return is_graphic_ascii(last) && last != '|' && has_borders(pane, row) ? end : NO_ROW_JOIN;
}

/* The column after a line number and its space, or the pane's left edge if there is none. */
static int skip_number(const struct pane *pane, const struct row *row)
{
    int x = pane->left;
    int limit = MIN(pane->left + WIDEST_GUTTER, pane->right - 1);
    while (x < limit && row_text(row, x) == ' ')
        x++;
    int first_digit = x;
    while (x < limit && is_digit(row_text(row, x)))
        x++;
    return x > first_digit && row_text(row, x) == ' ' ? x + 1 : pane->left;
}

/* Where the text of the row below goes on, past its gutter; NO_ROW_JOIN if it is a new line. */
static int find_continuation(const struct pane *pane, const struct row *above,
                             const struct row *row)
{
    int x = skip_number(pane, row);
    if (x != skip_number(pane, above))
        x = pane->left;
    for (int i = pane->left; i < x; i++)
        if (row_text(row, i) != row_text(above, i))
            return NO_ROW_JOIN;
    int limit = MIN(x + WIDEST_GUTTER, pane->right - 1);
    while (x < limit && !is_graphic_ascii(row_text(row, x)) && !is_border(row_text(row, x)))
        x++;
    uint32_t first = row_text(row, x);
    return is_graphic_ascii(first) && first != '|' && has_borders(pane, row) ? x : NO_ROW_JOIN;
}

/* How row y joins the next: where its share ends, and where that of the next begins. */
struct row_join {
    int end, next_start;
    bool is_break; /* the program's, so the terminal would read it otherwise */
};

static struct row_join find_row_join(const struct pane *pane, int y)
{
    const struct grid *grid = pane->grid;
    if (y < -grid->history_count || y >= grid->rows - 1)
        return (struct row_join){.end = NO_ROW_JOIN};
    const struct row *row = grid_row(grid, y);
    bool is_wrap = row->wrapped && pane->right - pane->left == grid->cols;
    int end = pane->joins_breaks ? find_break(pane, row) : NO_ROW_JOIN;
    int start =
        end == NO_ROW_JOIN ? NO_ROW_JOIN : find_continuation(pane, row, grid_row(grid, y + 1));
    /* One space after a wrap is just the space between two words. */
    if (start != NO_ROW_JOIN && (!is_wrap || start > 1))
        return (struct row_join){end, start, true};
    return (struct row_join){.end = is_wrap ? row->length : NO_ROW_JOIN};
}

/* Of the first and the last row it reads no more than `head` and `tail` cells. */
static struct line *read_rows(struct scan_texts *scan_texts, const struct pane *pane, int first,
                              int last, int head, int tail)
{
    struct line *line = &scan_texts->line;
    line_begin(line, pane->grid, first);
    for (int y = first, start = pane->left; y <= last; y++) {
        struct row_join row_join = find_row_join(pane, y);
        int end = row_join.end == NO_ROW_JOIN
                      ? MIN(row_text_end(grid_row(pane->grid, y)), pane->right)
                      : row_join.end;
        if (y == first)
            start = MAX(start, end - head);
        line_add(line, y, start, y == last ? MIN(end, start + tail) : end);
        start = row_join.next_start;
    }
    line_end(line);
    return line;
}

static void learn_row(struct scan_texts *scan_texts, const struct pane *pane, int y,
                      struct row_memo *memo)
{
    memo->goes_on = find_row_join(pane, y).end != NO_ROW_JOIN;
    const struct buf *text = &read_rows(scan_texts, pane, y, y + memo->goes_on, MAX_SCREEN_SIDE,
                                        memo->goes_on ? MARGIN : MAX_SCREEN_SIDE)
                                  ->text;
    memo->has_keyword = matcher_sees_keyword(scan_texts->matcher, text);
    for (const char *at = text->data; memo->gaps < MAX_GAPS && (at = strchr(at, ' ')); memo->gaps++)
        at += strspn(at, " ");
}

/* Of a row, with the beginning of the next if it goes on there. */
static inline struct row_memo *recall(struct scan_texts *scan_texts, const struct pane *pane, int y)
{
    const struct row *row = grid_row(pane->grid, y);
    uint64_t next = y + 1 < pane->grid->rows ? grid_row(pane->grid, y + 1)->revision : 0;
    uint32_t place = (pane->left * (MAX_SCREEN_SIDE + 1) + pane->right) * 2 + pane->joins_breaks;
    uint32_t shape = 2 * place + row->wrapped;
    struct row_memo *memo = &scan_texts->memos[(row->id + (uint64_t)97 * place) % ROW_MEMOS];
    if (memo->revision != row->revision || memo->next_revision != next || memo->shape != shape) {
        *memo = (struct row_memo){row->revision, next, .shape = shape};
        learn_row(scan_texts, pane, y, memo);
    }
    return memo;
}

static int rows_near(const struct pane *pane)
{
    return 1 + (NEAR - 1) / (pane->right - pane->left);
}

/* Row y has a keyword, and the rows that are near below it go on from it. */
static bool runs_far(struct scan_texts *scan_texts, const struct pane *pane, int y,
                     struct row_memo *memo)
{
    int last = y + rows_near(pane);
    uint64_t revisions = 1;
    for (int i = y; i <= last; i++)
        revisions = revisions * 0x9e3779b97f4a7c15U + grid_row(pane->grid, i)->revision;
    if (memo->near_revisions != revisions) {
        struct line *line = read_rows(scan_texts, pane, y, last, MAX_SCREEN_SIDE, MAX_SCREEN_SIDE);
        memo->runs_far = matcher_judge_end(scan_texts->matcher, &line->text) == MAY_RUN_ON;
    }
    memo->near_revisions = revisions;
    return memo->runs_far;
}

/* The rows around a change that a secret in it could reach. */
struct row_window {
    int top;
    bool has_keyword; /* near the change */
    bool needs_all;   /* a match may come from further away */
};

static void reach_up(struct scan_texts *scan_texts, const struct pane *pane,
                     struct row_window *reach)
{
    bool any_shape = matcher_has_own_patterns(scan_texts->matcher);
    int near = reach->top - rows_near(pane);
    int limit = MAX(reach->top - 1 - LONGEST_SECRET / (pane->right - pane->left),
                    -pane->grid->history_count);
    if (find_row_join(pane, reach->top - 1).end == NO_ROW_JOIN)
        return;
    for (int gaps = 0; reach->top > limit && (any_shape || gaps < MAX_GAPS); reach->top--) {
        int y = reach->top - 1;
        struct row_memo *memo = recall(scan_texts, pane, y);
        if (!memo->goes_on)
            break;
        gaps += memo->gaps;
        if (memo->has_keyword && y >= near)
            reach->has_keyword = true;
        else if (memo->has_keyword && !reach->needs_all)
            reach->needs_all = runs_far(scan_texts, pane, y, memo);
    }
}

static int reach_down(struct scan_texts *scan_texts, const struct pane *pane, int y, int max_rows)
{
    bool any_shape = matcher_has_own_patterns(scan_texts->matcher);
    for (int gaps = 0; max_rows > 0 && (any_shape || gaps < MAX_GAPS) &&
                       find_row_join(pane, y).end != NO_ROW_JOIN;
         max_rows--)
        gaps += recall(scan_texts, pane, ++y)->gaps;
    return y;
}

static struct line *read_around(struct scan_texts *scan_texts, const struct pane *pane, int first,
                                int last)
{
    const int all = MAX_SCREEN_SIDE;
    struct row_window reach = {first, .needs_all = matcher_has_own_patterns(scan_texts->matcher)};
    reach_up(scan_texts, pane, &reach);
    bool goes_on = find_row_join(pane, last).end != NO_ROW_JOIN;
    if (reach.top == first && !goes_on)
        return read_rows(scan_texts, pane, first, last, all, all);
    for (int y = first; !reach.has_keyword && !reach.needs_all && y <= last; y++)
        reach.has_keyword = recall(scan_texts, pane, y)->has_keyword;
    if (reach.has_keyword && !reach.needs_all) {
        int top = MAX(reach.top, first - rows_near(pane));
        int bottom = reach_down(scan_texts, pane, last, rows_near(pane));
        struct line *near = read_rows(scan_texts, pane, top, bottom, all, all);
        enum ending ending = matcher_judge_end(scan_texts->matcher, &near->text);
        if (ending != MAY_RUN_ON)
            return ending == HAS_MATCHES || scan_texts->wants_all ? near : NULL;
    }
    if (reach.has_keyword || reach.needs_all) {
        int bottom =
            reach_down(scan_texts, pane, last, 1 + LONGEST_SECRET / (pane->right - pane->left));
        return read_rows(scan_texts, pane, reach.top, bottom, all, all);
    }
    if (!scan_texts->wants_all)
        return NULL;
    bool comes_on = reach.top < first;
    return read_rows(scan_texts, pane, comes_on ? first - 1 : first, goes_on ? last + 1 : last,
                     comes_on ? MARGIN : all, goes_on ? MARGIN : all);
}

static void read_pane(struct scan_texts *scan_texts, const struct pane *pane, int y)
{
    if (pane->right - pane->left < MIN(NARROWEST_PANE, pane->grid->cols) ||
        !(find_row_join(pane, y - 1).is_break || find_row_join(pane, y).is_break))
        return;
    struct line *scan_text = read_around(scan_texts, pane, y, y);
    if (scan_text)
        scan_texts->read(scan_texts->user, scan_text);
}

/* Leaves NULs after it, so that it can be scanned past its end. Tells if it is all ASCII. */
static bool sketch(struct scan_texts *scan_texts, const struct row *row)
{
    bool is_ascii = row_sketch(row, scan_texts->sketch);
    memset(scan_texts->sketch + row->length, 0, SCAN_BYTES);
    return is_ascii;
}

/* The column of the sketched row's next border, or its length. */
static inline int next_border(const struct scan_texts *scan_texts, const struct row *row, int x)
{
    while (x < row->length) {
        scanned bytes = scan_load(scan_texts->sketch + x);
        int plain = scan_first((bytes == '|') | (bytes < 0));
        x += plain;
        if (plain < SCAN_BYTES && is_border(row->cells[x].text))
            return x;
        x += plain < SCAN_BYTES;
    }
    return row->length;
}

static void read_panes(struct scan_texts *scan_texts, const struct grid *grid, int y)
{
    const struct row *row = grid_row(grid, y);
    struct pane pane = {grid, 0, grid->cols, true};
    read_pane(scan_texts, &pane, y);
    sketch(scan_texts, row);
    for (int x = 0; (x = next_border(scan_texts, row, x)) < row->length; x++) {
        pane.right = x;
        read_pane(scan_texts, &pane, y);
        pane = (struct pane){grid, x + 1, grid->cols, true};
    }
    if (pane.left > 0)
        read_pane(scan_texts, &pane, y);
}

static bool was_printed_on(const struct row *row)
{
    for (int x = 0; x < row->length && row->aligned_at != row->revision; x++)
        if (row->cells[x].char_id)
            return true;
    return false;
}

/* Nearly every line of a log is: it stands alone, and has neither a keyword nor a border. */
static bool is_plainly_harmless(struct scan_texts *scan_texts, const struct grid *grid, int y)
{
    const struct row *row = grid_row(grid, y);
    const struct row *above = y > -grid->history_count ? grid_row(grid, y - 1) : row;
    bool may_be_joined =
        row->wrapped || above->wrapped || row->length == grid->cols || above->length == grid->cols;
    if (may_be_joined || scan_texts->wants_all || matcher_has_own_patterns(scan_texts->matcher))
        return false;
    bool is_ascii = sketch(scan_texts, row);
    if (matcher_sees_keyword(scan_texts->matcher,
                             &(struct buf){scan_texts->sketch, row->length, 0}))
        return false;
    return is_ascii ? !memchr(scan_texts->sketch, '|', row->length)
                    : next_border(scan_texts, row, 0) == row->length;
}

void scan_texts_read(struct scan_texts *scan_texts, const struct grid *grid, int first_changed,
                     int last_changed)
{
    if (first_changed == last_changed && (is_plainly_harmless(scan_texts, grid, first_changed) ||
                                          !was_printed_on(grid_row(grid, first_changed))))
        return;
    struct line *scan_text = read_around(scan_texts, &(struct pane){grid, 0, grid->cols, false},
                                         first_changed, last_changed);
    if (scan_text)
        scan_texts->read(scan_texts->user, scan_text);
    for (int y = first_changed; y <= last_changed; y++)
        read_panes(scan_texts, grid, y);
}

void scan_texts_free(struct scan_texts *scan_texts)
{
    line_free(&scan_texts->line);
}
