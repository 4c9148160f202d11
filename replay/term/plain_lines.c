#include "replay/term/plain_lines.h"

#include "replay/term/pen.h"
#include "replay/term/state.h"

/* An unfinished line is given again with every write. */
enum { LONGEST_LINE = 4096 };

static bool prints_at_bottom(const struct term *term)
{
    const struct grid *grid = term->screen.grid;
    struct rect margins = term->margins;
    struct point cursor = term->screen.cursor;
    const struct row *row = grid->screen[cursor.y];
    return !term->screen.alternate && cursor.y == grid->rows - 1 && !row->wrapped &&
           cursor.x + term->wrap_pending == row->length && margins.left == 0 && margins.top == 0 &&
           margins.right == grid->cols && margins.bottom == grid->rows &&
           (term->modes & MODES_OF_PRINTING) == MODE_AUTOWRAP && !term->log.has_returned;
}

static bool prints_as_sent(const struct term *term)
{
    return term->tokenizer.state == IN_GROUND && term->last_printed.count <= 1 &&
           !term->charsets.designated[term->charsets.active] && !term->single_shift &&
           !term->link[0] && !(term->pen.attrs & ATTR_CONCEAL);
}

bool plain_lines_begin(struct plain_lines *lines, const struct term *term)
{
    const struct grid *grid = term->screen.grid;
    if (!prints_at_bottom(term) || !prints_as_sent(term) ||
        !unmarked_is_between_commands(term, &lines->prompt))
        return false;
    lines->term = term;
    lines->now = lines->last_line =
        (struct plain_state){term->pen, term->bytes, term->char_count, term->stamps.last_id};
    lines->x = term->screen.cursor.x + term->wrap_pending;
    lines->has_returned = false;
    lines->tokenizer.state = IN_GROUND;
    lines->tokenizer.partial_length = lines->text.length = lines->line_start = 0;
    for (int y = line_first_row(grid, grid->rows - 1); y < grid->rows; y++)
        row_write_text(grid_row(grid, y), 0, grid_row(grid, y)->length, &lines->text);
    buf_string(&lines->text);
    return true;
}

static ALWAYS_INLINE void advance(struct plain_lines *lines, size_t cells)
{
    size_t cols = lines->term->screen.grid->cols;
    size_t x = lines->x + cells;
    if (x > cols) {
        lines->now.last_row_id += (x - 1) / cols;
        x = (x - 1) % cols + 1;
    }
    lines->x = (int)x;
}

/* The Kelvin sign and the long s are k and s to a search that ignores case. */
static bool is_twin_of_ascii(uint32_t code)
{
    return code == 0x212a || code == 0x17f;
}

static bool take_code(struct plain_lines *lines, uint32_t code, size_t count)
{
    struct buf *text = &lines->text;
    int width = code_width(code);
    bool may_join = code > 0xffff && text->length > 0 && text->data[text->length - 1] & 0x80;
    if (width == 0 || may_join || code == KITTY_PLACEHOLDER || is_twin_of_ascii(code))
        return false;
    for (size_t i = 0; i < count; i++) {
        int cols = lines->term->screen.grid->cols;
        if (width == 2 && lines->x % cols == cols - 1)
            return false;
        text_add_code(text, code);
        advance(lines, width);
    }
    lines->now.char_count += count;
    return true;
}

static bool starts_with_prompt(const struct plain_lines *lines)
{
    const struct buf *prompt = &lines->prompt;
    return prompt->length > 0 && lines->text.length - lines->line_start >= prompt->length &&
           memcmp(lines->text.data + lines->line_start, prompt->data, prompt->length) == 0;
}

static ALWAYS_INLINE bool end_line(struct plain_lines *lines, uint64_t bytes)
{
    bool is_at_left = lines->x == 0 || lines->has_returned || lines->term->log.implies_returns;
    if (!is_at_left || starts_with_prompt(lines) || lines->tokenizer.state != IN_GROUND)
        return false;
    buf_add_char(&lines->text, ' ');
    lines->line_start = lines->text.length;
    lines->x = 0;
    lines->has_returned = false;
    lines->now.last_row_id++;
    lines->last_line = lines->now;
    lines->last_line.bytes = bytes;
    return true;
}

static void take_tab(struct plain_lines *lines)
{
    const struct term *term = lines->term;
    while (lines->x < term->screen.grid->cols - 1) {
        buf_add_char(&lines->text, ' ');
        if (term->tab_stops[++lines->x])
            return;
    }
}

static ALWAYS_INLINE bool take_csi(struct plain_lines *lines, const struct sequence *csi)
{
    if (csi->leader || csi->intermediate)
        return false;
    /* Compilers and grep erase the rest of the row after each style, and it has nothing. */
    if (csi->final != 'm')
        return csi->final == 'K' && sequence_param(csi, 0, 0) == 0 &&
               lines->x < lines->term->screen.grid->cols;
    pen_apply(&lines->now.pen, csi);
    return !(lines->now.pen.attrs & ATTR_CONCEAL);
}

/* `bytes` is the count after the token. */
static ALWAYS_INLINE bool take_token(struct plain_lines *lines, uint64_t bytes)
{
    const struct tokenizer *token = &lines->tokenizer;
    if (token->kind == TOKEN_CONTROL && token->code == '\n')
        return end_line(lines, bytes);
    if (token->kind == TOKEN_CONTROL && token->code == '\r') {
        lines->has_returned = lines->x > 0;
        return true;
    }
    if (lines->has_returned)
        return false;
    switch (token->kind) {
    case TOKEN_ASCII:
        buf_add(&lines->text, token->text, token->length);
        lines->now.char_count += token->length;
        advance(lines, token->length);
        return true;
    case TOKEN_CSI:
        return take_csi(lines, &token->sequence);
    case TOKEN_CODE:
        return take_code(lines, token->code, token->length);
    case TOKEN_CONTROL:
        take_tab(lines);
        return token->code == '\t';
    default:
        return token->kind == TOKEN_NONE;
    }
}

bool plain_lines_write(struct plain_lines *lines, const char *bytes, size_t length,
                       bool after_pause)
{
    struct buf *text = &lines->text;
    buf_drop(text, lines->line_start);
    lines->line_start = 0;
    if (text->length > LONGEST_LINE ||
        (after_pause && (starts_with_prompt(lines) || unmarked_may_be_prompt(lines->term, text))))
        return false;
    for (size_t at = 0; at < length;) {
        at += tokenizer_next(&lines->tokenizer, bytes + at, length - at);
        if (!take_token(lines, lines->now.bytes + at))
            return false;
    }
    lines->now.bytes += length;
    return true;
}

void plain_lines_free(struct plain_lines *lines)
{
    buf_free(&lines->text);
    buf_free(&lines->prompt);
}
