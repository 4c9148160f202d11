/* Text into cells: character sets, clusters, wrapping, insert mode and masks. */
#include "replay/term/state.h"

static uint32_t translate(char charset, char byte)
{
    static const uint16_t line_drawing[] = u" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";
    if (charset == '0' && byte >= '_')
        return line_drawing[byte - '_'];
    return charset == 'A' && byte == '#' ? u'£' : (uint32_t)byte;
}

static bool is_masked(const struct term *term, uint32_t char_id, size_t *run)
{
    *run = SIZE_MAX;
    return term->mask.char_ids && char_set_has(term->mask.char_ids, char_id, run);
}

/* The character that the tee gets in place of each cell's text, or 0 for the text itself. */
static char stand_in(const struct style *style, bool masked)
{
    if (style->attrs & ATTR_CONCEAL)
        return ' ';
    return masked ? CELL_MASK : 0;
}

static int right_edge(const struct term *term)
{
    return term->screen.cursor.x < term->margins.right ? term->margins.right
                                                       : term->screen.grid->cols;
}

/* Insertion pushes text only between the side margins, so a run must not cross into them. */
static inline size_t room_for_run(const struct term *term)
{
    int x = term->screen.cursor.x;
    bool would_cross = term->modes & MODE_INSERT && x < term->margins.left;
    return (would_cross ? term->margins.left : right_edge(term)) - x;
}

static void wrap(struct term *term)
{
    struct grid *grid = term->screen.grid;
    int y = term->screen.cursor.y;
    if (term->log.has_no_screen && log_mode_make_room(term)) {
        cursor_return(term);
        return;
    }
    bool moves_on = y < grid->rows - 1 || y == term->margins.bottom - 1;
    grid->screen[y]->wrapped = moves_on && term->margins.right - term->margins.left == grid->cols;
    cursor_return(term);
    cursor_index(term);
}

/* Readies `count` cells at the cursor, which must fit, and moves past them. Returns their row. */
static ALWAYS_INLINE struct row *advance(struct term *term, int count)
{
    struct point at = term->screen.cursor;
    struct grid *grid = term->screen.grid;
    int edge = right_edge(term);
    if (term->modes & MODE_INSERT)
        edit_shift(term, -count);
    if (watch_is_on(&term->watch) && at.x < grid->screen[at.y]->length)
        watch_before_destroying(&term->watch, grid,
                                (struct rect){at.x, at.y, at.x + count, at.y + 1});
    term->wrap_pending = at.x + count == edge;
    term->screen.cursor.x = at.x + count - term->wrap_pending;
    term->just_homed = false;
    if (term->link[0])
        term->pen.link = row_number_link(grid->screen[at.y], term->link);
    return grid_prepare(grid, at, count);
}

static int width_of(const struct term *term, const struct cluster *text)
{
    bool is_narrowed =
        term->traits.has_narrow_emoji && text->count > 1 && text->codes[1] == EMOJI_SELECTOR;
    return is_narrowed ? MAX(code_width(text->codes[0]), 1) : cluster_width(text);
}

static void wrap_early_or_now(struct term *term, bool echoed_as_narrow)
{
    struct point cursor = term->screen.cursor;
    if (!term->wrap_pending) {
        edit_erase(term, (struct rect){cursor.x, cursor.y, right_edge(term), cursor.y + 1});
        if (echoed_as_narrow)
            state_tee(term, " ");
    }
    wrap(term);
}

static inline void make_room(struct term *term, int width, bool echoed_as_narrow)
{
    bool fits =
        !term->wrap_pending && (width == 1 || term->screen.cursor.x + width <= right_edge(term));
    if (!fits && term->modes & MODE_AUTOWRAP)
        wrap_early_or_now(term, echoed_as_narrow);
}

/* Puts term->last_printed at the cursor. */
static inline void put(struct term *term, int width, uint32_t char_id, const struct style *style,
                       bool masked)
{
    static const struct cluster unfit = {1, {REPLACEMENT_CHARACTER}};
    static const struct cluster star = {1, {CELL_MASK}};
    static const struct cluster tail = {0};
    const struct cluster *text = &term->last_printed;
    if (width > term->margins.right - term->margins.left) {
        text = &unfit;
        width = 1;
    }
    if (width == 2 && !(term->modes & MODE_AUTOWRAP) &&
        term->screen.cursor.x + 2 > right_edge(term)) {
        term->last_printed.count = 0;
        return;
    }
    make_room(term, width, stand_in(style, masked));
    int x = term->screen.cursor.x;
    struct row *row = advance(term, width);
    row_put(row, x, masked ? &star : text, char_id, style);
    if (width == 2)
        row_put(row, x + 1, masked ? &star : &tail, char_id, style);
}

/* Prints term->last_printed as a new character. */
static void print_cluster(struct term *term, int width, const struct cluster *as_sent)
{
    size_t run;
    uint32_t char_id = (uint32_t)++term->char_count;
    bool masked = is_masked(term, char_id, &run);
    put(term, width, char_id, &term->pen, masked);
    if (!term->tee)
        return;
    char hidden = stand_in(&term->pen, masked);
    if (hidden)
        buf_add_repeated(term->tee, hidden, width);
    else
        cluster_write(term->tee, as_sent);
}

static void print_character(struct term *term, uint32_t code, int width, uint32_t as_sent)
{
    struct cluster sent;
    cluster_begin(&sent, as_sent);
    cluster_begin(&term->last_printed, code);
    print_cluster(term, width, &sent);
}

/* Prints as much plain ASCII as fits the row, and returns how much that was. */
static ALWAYS_INLINE size_t print_run(struct term *term, const char *text, size_t length)
{
    size_t unmasked;
    if (is_masked(term, (uint32_t)term->char_count + 1, &unmasked) ||
        term->pen.attrs & ATTR_CONCEAL) {
        print_character(term, text[0], 1, text[0]);
        return 1;
    }
    make_room(term, 1, false);
    int x = term->screen.cursor.x;
    size_t room = room_for_run(term);
    size_t count = MIN(MIN(length, unmasked), room);
    row_put_ascii(advance(term, (int)count), x, text, (int)count, (uint32_t)term->char_count + 1,
                  &term->pen);
    term->char_count += count;
    cluster_begin(&term->last_printed, text[count - 1]);
    if (term->tee)
        buf_add(term->tee, text, count);
    return count;
}

void print_ascii(struct term *term, const char *text, size_t length)
{
    for (size_t at = 0, count; at < length; at += count) {
        int slot = term->single_shift ? term->single_shift : term->charsets.active;
        char charset = term->charsets.designated[slot];
        count = 1;
        if (charset || term->single_shift)
            print_character(term, translate(charset, text[at]), 1, text[at]);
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
    int x = term->wrap_pending ? cursor->x : cursor->x - 1;
    if (x < 0)
        return;
    row_extend(row, x + 1);
    x -= row_is_right_half(row, x);
    uint32_t char_id = row->cells[x].char_id;
    struct style style = row_whole_style(row, x);
    size_t run;
    bool masked = is_masked(term, char_id, &run);
    bool follows_base = term->last_printed.count > 0;
    struct cluster text = term->last_printed;
    if (!follows_base)
        row_read_cluster(row, x, &text);
    int old_width = width_of(term, &text);
    cluster_extend(&text, code);
    /* Away from its base, a selector would push other text aside. */
    bool widens = follows_base && width_of(term, &text) > old_width;
    char hidden = stand_in(&style, masked);
    if (term->tee && (!hidden || widens))
        text_add_code(term->tee, hidden ? (uint32_t)hidden : code);
    if (follows_base)
        term->last_printed = text;
    if (widens) {
        cursor->x = x;
        term->wrap_pending = false;
        if (term->modes & MODE_INSERT)
            edit_shift(term, 1);
        put(term, 2, char_id, &term->pen, masked);
        return;
    }
    if (!masked && width_of(term, &text) >= row_cell_width(row, x))
        row_put(row, x, &text, char_id, &style);
    grid_touch(term->screen.grid, row, x, x + 1);
}

static bool prints_plainly(const struct term *term)
{
    return !term->tee && !term->mask.char_ids;
}

/* Prints a narrow character as often as fits the row, and returns how often that was. */
static size_t print_narrow(struct term *term, uint32_t code, size_t max)
{
    cluster_begin(&term->last_printed, code);
    make_room(term, 1, false);
    int x = term->screen.cursor.x;
    size_t count = MIN(max, room_for_run(term));
    row_put_code(advance(term, (int)count), x, code, (int)count, (uint32_t)term->char_count + 1,
                 &term->pen);
    term->char_count += count;
    return count;
}

void print_code(struct term *term, uint32_t code, size_t count)
{
    int width = code_width(code);
    for (size_t done; count > 0; count -= done) {
        done = 1;
        if (width == 0 || (cluster_may_absorb(&term->last_printed, code) &&
                           cluster_absorbs(&term->last_printed, code)))
            extend_last(term, code);
        else if (width == 1 && prints_plainly(term) && code != KITTY_PLACEHOLDER)
            done = print_narrow(term, code, count);
        else
            print_character(term, code, width, code);
        if (term->last_printed.count > 0 && term->last_printed.codes[0] == KITTY_PLACEHOLDER)
            placeholder_show(term);
        term->bytes += done * text_code_length(code);
    }
}

/* The tee may have left out the token that ends a cluster; a lone ST does nothing else. */
void print_end_cluster_in_tee(struct term *term)
{
    const struct buf *tee = term->tee;
    const struct cluster *last = &term->last_printed;
    bool is_ascii = last->count == 1 && last->codes[0] < 0x80;
    if (last->count > 0 && !is_ascii && (tee->length == 0 || tee->data[tee->length - 1] & 0x80) &&
        cluster_can_absorb(last))
        state_tee(term, "\033\\");
}

void print_repeat(struct term *term, int count)
{
    const struct cluster text = term->last_printed;
    if (text.count == 0)
        return;
    if (text.count == 1 && text.codes[0] < 0x7f) {
        term->scratch.length = 0;
        buf_add_repeated(&term->scratch, (char)text.codes[0], count);
        while (count > 0)
            count -= (int)print_run(term, term->scratch.data, count);
    }
    int width = width_of(term, &text);
    while (count > 0 && text.count == 1 && width == 1 && prints_plainly(term))
        count -= (int)print_narrow(term, text.codes[0], count);
    for (; count > 0; count--) {
        print_end_cluster(term);
        term->last_printed.count = text.count;
        print_cluster(term, width, &text);
    }
}

/* A row that has the pattern already keeps its cells, so repeating it costs little. */
void print_alignment_pattern(struct term *term)
{
    struct grid *grid = term->screen.grid;
    watch_before_destroying(&term->watch, grid, whole_screen(term));
    for (int y = 0; y < grid->rows; y++) {
        struct row *row = grid->screen[y];
        bool is_aligned = row->aligned_at == row->revision;
        grid_erase(grid, (struct rect){0, y, grid->cols, y + 1}, term->pen.bg);
        grid_prepare(grid, (struct point){0, y}, grid->cols);
        if (is_aligned)
            row->length = grid->cols;
        else
            row_fill(row, 0, grid->cols, 'E', COLOR_DEFAULT);
        row->aligned_at = row->revision;
    }
}
