#include "replay/redact/key_blocks.h"

#include <ctype.h>

#include "formats/base/text.h"
#include "replay/redact/secrets.h"

enum {
    LONG_RUN = 16,
    LONGEST_KEY = 16384, /* characters; an armoured 8192-bit key has fewer */
    LONGEST_NEAR = 64 * LONGEST_KEY,
    MAX_ROWS = 400,
    MAX_HEADER_ROWS = 4, /* between BEGIN and the first line, as in an encrypted key */
    LONGEST_EDGE = 48,
};

/* Cells of base64 in one row. */
struct base64_span {
    int y, from, to;
};

static bool is_base64(uint32_t text)
{
    return text < 0x80 && (isalnum((int)text) || text == '+' || text == '/' || text == '=');
}

static bool exists(const struct grid *grid, int y)
{
    return y >= -grid->history_count && y < grid->rows;
}

/* It is empty if there is no base64 at that cell. */
static struct base64_span span_at(const struct grid *grid, int x, int y)
{
    struct base64_span span = {y, x, x};
    const struct row *row = exists(grid, y) ? grid_row(grid, y) : NULL;
    if (!row || !is_base64(row_text(row, x)))
        return span;
    while (span.from > 0 && is_base64(row_text(row, span.from - 1)))
        span.from--;
    while (is_base64(row_text(row, span.to)))
        span.to++;
    return span;
}

static bool is_long(struct base64_span span)
{
    return span.to - span.from >= LONG_RUN;
}

/* Two in five characters of base64 are capitals; paths, words and hashes have few. */
static bool looks_like_key(const struct grid *grid, struct base64_span span)
{
    int capitals = 0;
    for (int x = span.from; x < span.to; x++) {
        const struct row *row = grid_row(grid, span.y);
        /* Padding comes only last; this is NAME=value. */
        if (row_text(row, x) == '=' && x + 2 < span.to)
            return false;
        capitals += isupper((int)row_text(row, x)) != 0;
    }
    return is_long(span) && 5 * capitals >= span.to - span.from;
}

/* The text from that cell on, as far as an edge could go. */
static const char *read_from(struct key_finder *finder, const struct grid *grid, int x, int y)
{
    if (!exists(grid, y))
        return "";
    line_begin(&finder->line, grid, y);
    line_add(&finder->line, y, x, MIN(x + LONGEST_EDGE, grid_row(grid, y)->length));
    line_end(&finder->line);
    return finder->line.text.data;
}

enum edge { NO_EDGE, KEY_BEGINS, KEY_ENDS, OTHER_EDGE };

static enum edge edge_of(const char *text)
{
    bool begins = text_starts_with(text, "-----BEGIN ");
    if (!begins && !text_starts_with(text, "-----END "))
        return NO_EDGE;
    const char *label = text + strlen("-----");
    size_t length = strspn(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ");
    if (memmem(label, length, "PRIVATE KEY", strlen("PRIVATE KEY")))
        return begins ? KEY_BEGINS : KEY_ENDS;
    return label[length] == '-' ? OTHER_EDGE : NO_EDGE;
}

/* Takes the span, unless it was not printed or the user spares it. */
static void take(struct key_finder *finder, const struct grid *grid, struct base64_span span)
{
    struct line *line = &finder->line;
    line_begin(line, grid, span.y);
    line_add(line, span.y, span.from, span.to);
    line_end(line);
    size_t length = line->text.length;
    if (length == 0 || !line_char_ids(line)[0] ||
        matcher_spares(finder->matcher, &line->text, (struct span){0, length}))
        return;
    char_set_add_text(&finder->findings->char_ids, line, 0, length);
    struct key_state *state = &finder->state;
    state->last_char_id = MAX(state->last_char_id, line_char_ids(line)[0]);
    if (length < SHORTEST_PIECE)
        return;
    const struct finding finding = {grid->stamps->now, length, KIND_KEY_BLOCK, ON_SCREEN,
                                    state->has_lines};
    findings_add(finder->findings, finding, line->text.data);
    state->has_lines = true;
}

/* Goes along the rows of base64 from y on, and returns the first that is something else. */
static int pass_body(const struct grid *grid, int x, int y, int step)
{
    for (int left = MAX_ROWS, short_runs = 0; left > 0; left--, y += step) {
        struct base64_span span = span_at(grid, x, y);
        /* The last line is short, and so is what a pager wraps of each. PGP adds a checksum. */
        short_runs = is_long(span) ? 0 : short_runs + 1;
        if (span.from == span.to || short_runs > 2)
            break;
    }
    return y;
}

/* Masks the lines above an END, and tells whether they reach its BEGIN. */
static bool take_rows_above(struct key_finder *finder, const struct grid *grid, struct point end)
{
    int top = pass_body(grid, end.x, end.y - 1, -1) + 1;
    int beginning = top - 1;
    while (top - beginning <= MAX_HEADER_ROWS &&
           edge_of(read_from(finder, grid, end.x, beginning)) != KEY_BEGINS)
        beginning--;
    bool is_whole = top - beginning <= MAX_HEADER_ROWS;
    /* Short words above the first long line are a prompt or a header. */
    while (top < end.y - 1 && !is_long(span_at(grid, end.x, top)) && exists(grid, top - 1))
        top++;
    bool has_long_line = top < end.y - 1 || is_long(span_at(grid, end.x, top));
    for (int y = top; y < end.y && (has_long_line || beginning == y - 1 || y == 0); y++)
        take(finder, grid, span_at(grid, end.x, y));
    return is_whole;
}

static struct point find_cell(const struct line *scan_text, uint32_t char_id)
{
    for (size_t i = 0; i < scan_text->part_count; i++) {
        const struct line_part *part = &scan_text->parts[i];
        for (int x = part->from; x < part->to; x++)
            if (part->row->cells[x].char_id == char_id)
                return (struct point){x, scan_text->first_row + (int)i};
    }
    return (struct point){0, scan_text->first_row};
}

static void see_edge(struct key_finder *finder, struct line *scan_text, size_t at, enum edge edge)
{
    struct key_state *state = &finder->state;
    uint32_t char_id = line_char_ids(scan_text)[at];
    if (!key_is_near(state))
        *state = (struct key_state){0};
    state->first_char_id = state->last_char_id = MAX(state->last_char_id, char_id);
    if (edge == KEY_BEGINS) {
        state->lacks_end = true;
        state->has_lines = false;
        /* Rows that a program touches twice are seen before the ones above them. */
        const struct grid *grid = scan_text->grid;
        bool is_open = !strstr(scan_text->text.data + at, "-----END ");
        for (int y = find_cell(scan_text, char_id).y + 1; is_open && y < grid->rows; y++)
            key_finder_see_row(finder, grid, y);
    } else if (memmem(scan_text->text.data, at, "PRIVATE KEY", strlen("PRIVATE KEY")) ||
               take_rows_above(finder, scan_text->grid, find_cell(scan_text, char_id))) {
        /* A key that lies within one line is found by the patterns. */
        state->lacks_end = false;
    } else {
        state->lacks_beginning = true;
    }
}

void key_finder_see_edges(struct key_finder *finder, struct line *scan_text)
{
    const char *text = scan_text->text.data;
    for (const char *at = text; (at = strstr(at, "-----")); at++) {
        at += strspn(at, "-") - strlen("-----");
        enum edge edge = edge_of(at);
        if (edge == KEY_BEGINS || edge == KEY_ENDS)
            see_edge(finder, scan_text, at - text, edge);
    }
}

/* A certificate's lines look the same. */
static bool is_in_other_block(struct key_finder *finder, const struct grid *grid,
                              struct base64_span span)
{
    for (int step = -1; step <= 1; step += 2) {
        int y = pass_body(grid, span.from, span.y, step);
        if (edge_of(read_from(finder, grid, span.from, y)) == OTHER_EDGE)
            return true;
    }
    return false;
}

static bool is_key_line(struct key_finder *finder, const struct grid *grid, struct base64_span span)
{
    const struct row *row = grid_row(grid, span.y);
    struct base64_span above = span_at(grid, span.from, span.y - 1);
    /* A line that the terminal wrapped goes on at the left edge, wherever it began. */
    if (span.from == 0 && exists(grid, span.y - 1) && grid_row(grid, span.y - 1)->wrapped)
        above = span_at(grid, grid->cols - 1, span.y - 1);
    else if (above.from != span.from)
        above.to = above.from;
    bool follows_line = looks_like_key(grid, above);
    bool leads_line = looks_like_key(grid, span_at(grid, span.from, span.y + 1));
    if (is_long(span))
        return follows_line || leads_line || looks_like_key(grid, span) ||
               edge_of(read_from(finder, grid, span.from, span.y - 1)) == KEY_BEGINS;
    bool stands_apart = row_text(row, span.to) == ' ' || row_text(row, span.to) > 0x7f;
    bool is_long_enough =
        span.to - span.from >= SHORTEST_PIECE || row_text(row, span.to - 1) == '=';
    if (follows_line)
        return stands_apart && (is_long_enough || above.to == grid->cols);
    /* A pager that goes backward shows the end of a line before its beginning. */
    return stands_apart && is_long_enough &&
           span_at(grid, span.from, span.y + 1).from == span.from &&
           (leads_line || edge_of(read_from(finder, grid, span.from, span.y + 1)) == KEY_ENDS);
}

static bool shows_char_id(const struct grid *grid, uint32_t char_id)
{
    for (int y = 0; y < grid->rows; y++)
        for (int x = 0; x < grid->screen[y]->length; x++)
            if (grid->screen[y]->cells[x].char_id == char_id)
                return true;
    return false;
}

/* Another pane may print any amount while the pager stands still. */
static void expire(struct key_state *state, const struct grid *grid, uint32_t now)
{
    if (now <= MAX(state->last_char_id, state->last_check) + LONGEST_KEY)
        return;
    state->last_check = now;
    if (!shows_char_id(grid, state->last_char_id))
        *state = (struct key_state){0};
}

void key_finder_see_row(struct key_finder *finder, const struct grid *grid, int y)
{
    const struct row *row = grid_row(grid, y);
    uint32_t newest = 0;
    for (int x = 0; x < row->length; x++) {
        struct base64_span span = span_at(grid, x, y);
        newest = MAX(newest, row->cells[x].char_id);
        if (span.to > x && is_key_line(finder, grid, span) &&
            !is_in_other_block(finder, grid, span))
            take(finder, grid, span);
        x = MAX(x, span.to - 1);
    }
    expire(&finder->state, grid, newest);
    if (finder->state.last_char_id - finder->state.first_char_id > LONGEST_NEAR)
        finder->state = (struct key_state){0};
}

void key_finder_free(struct key_finder *finder)
{
    line_free(&finder->line);
}
