#include "export/edit/replacements.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/message.h"
#include "formats/base/text.h"
#include "replay/redact/piece_finder.h"

enum { LONGEST_TEXT = 400 };

bool replacements_open(struct replacements *rules, const struct words *pairs, struct error *err)
{
    *rules = (struct replacements){.items = mem_alloc(pairs->count / 2, sizeof *rules->items)};
    for (const char *const *pair = pairs->items; pair < pairs->items + pairs->count; pair += 2) {
        struct replacement *rule = &rules->items[rules->count++];
        *rule = (struct replacement){pair[0], pair[1], pattern_new(pair[0], 0, err),
                                     .cells = term_new((struct size){MAX_SCREEN_SIDE, 1})};
        if (!rule->pattern)
            return error_prefix(err, "--replace");
        if (!text_is_one_line(rule->text, strlen(rule->text)) || strlen(rule->text) > LONGEST_TEXT)
            return fail(err, "--replace takes a TEXT of one line, and of up to %d bytes",
                        LONGEST_TEXT);
        term_write(rule->cells, 0, rule->text, strlen(rule->text));
    }
    return true;
}

/* Redaction's own search, but without its pieces, which are other text that only looks alike. */
static bool find_parts(struct replacement *rule, struct recording *recording, struct error *err)
{
    const struct redact_options options = {.patterns = {&rule->source, .count = 1}};
    const struct secrets none = {0};
    struct matcher *matcher = matcher_new(&options, err);
    if (!matcher)
        return false;
    struct piece_finder *finder = piece_finder_new(matcher, &none, &rule->parts);
    struct player player;
    player_open(&player, recording, PLAYER_MASKED);
    term_observe(player.term, &finder->observer);
    bool ok = player_run_to(&player, MOMENT_END, err) && matcher_check(matcher, err);
    player_close(&player);
    piece_finder_free(finder);
    matcher_free(matcher);
    char_set_sort(&rule->parts);
    return ok;
}

bool replacements_find_parts(struct replacements *rules, struct recording *recording,
                             struct error *err)
{
    for (size_t i = 0; i < rules->count; i++)
        if (!find_parts(&rules->items[i], recording, err))
            return false;
    return true;
}

/* The next match of any rule after *match, which starts out zeroed. The earlier rule wins a tie. */
static struct replacement *next_match(struct replacements *rules, struct buf *text,
                                      struct span *match)
{
    struct replacement *first = NULL;
    const struct span last = {match->end, match->end};
    for (struct replacement *rule = rules->items; rule < rules->items + rules->count; rule++) {
        struct span found = last;
        if (pattern_next(rule->pattern, buf_string(text), text->length, &found) &&
            (!first || found.start < match->start)) {
            first = rule;
            *match = found;
        }
    }
    if (first)
        first->has_matched = true;
    return first;
}

void replacements_edit_text(struct replacements *rules, struct buf *text)
{
    struct buf valid = {0};
    struct span match = {0};
    size_t done = 0;
    text_add_valid(&valid, text->data, text->length);
    text->length = 0;
    for (const struct replacement *rule; (rule = next_match(rules, &valid, &match));
         done = match.end) {
        buf_add(text, valid.data + done, match.start - done);
        buf_add_string(text, rule->text);
    }
    buf_add(text, valid.data + done, valid.length - done);
    buf_free(&valid);
}

/* A character of a line, and what becomes of it. */
struct char_place {
    const struct row *row;
    int x;
    int column;                     /* counted on through the line's rows */
    size_t offset;                  /* in its text */
    const struct replacement *rule; /* that takes it away, or NULL */
    int kept;                       /* how many cells of that rule's text stand in its place */
};

struct line_edit {
    struct replacements *rules;
    const struct screen *screen;
    struct char_place *places;
    size_t count;
    struct buf text;
    int limit; /* the column before which it must end, if it keeps its columns; else 0 */
};

static void read_places(struct line_edit *edit, int first, int last)
{
    const struct grid *grid = edit->screen->grid;
    edit->places = mem_alloc((size_t)(last - first + 1) * grid->cols, sizeof *edit->places);
    for (int y = first; y <= last; y++) {
        const struct row *row = grid_row(grid, y);
        for (int x = 0; x < row->length; x += row_cell_width(row, x)) {
            edit->places[edit->count++] = (struct char_place){row, x, (y - first) * grid->cols + x,
                                                              .offset = edit->text.length};
            row_write_text(row, x, x + 1, &edit->text);
        }
    }
    text_trim_end(&edit->text, " ");
}

static int width_of(const struct replacement *rule)
{
    return term_screen(rule->cells)->cursor.x;
}

static bool mark_matches(struct line_edit *edit)
{
    struct span match = {0};
    size_t at = 0;
    for (const struct replacement *rule; (rule = next_match(edit->rules, &edit->text, &match));) {
        while (at + 1 < edit->count && edit->places[at + 1].offset <= match.start)
            at++;
        edit->places[at].kept = width_of(rule);
        for (size_t i = at; i < edit->count && edit->places[i].offset < match.end; i++)
            edit->places[i].rule = rule;
    }
    return match.end > 0;
}

static uint32_t char_id_of(const struct char_place *place)
{
    return place->row->cells[place->x].char_id;
}

static uint32_t code_of(const struct char_place *place)
{
    return row_text(place->row, place->x);
}

static bool is_part(const struct replacement *rule, const struct char_place *place)
{
    return !place->rule && char_set_has(&rule->parts, char_id_of(place), &(size_t){0});
}

/* As when `bob` has been typed on into `bobby`. A suggestion after it has another style. */
static bool goes_on_in_a_word(const struct line_edit *edit, size_t end)
{
    if (end == edit->count || code_of(&edit->places[end]) >= 0x80)
        return false;
    struct style last = row_style(edit->places[end - 1].row, edit->places[end - 1].x);
    struct style next = row_style(edit->places[end].row, edit->places[end].x);
    return isalnum((int)code_of(&edit->places[end])) && style_equal(&last, &next);
}

/*
 * The start of a match shows as the start of the text. In a pane, its rest in the next row is
 * blank.
 */
static bool mark_parts(struct line_edit *edit, const struct replacement *rule)
{
    bool any = false;
    for (size_t start = 0, end; rule->parts.count > 0 && start < edit->count; start = end + 1) {
        for (end = start; end < edit->count && is_part(rule, &edit->places[end]);)
            end++;
        if (end == start || goes_on_in_a_word(edit, end))
            continue;
        struct char_place *first = &edit->places[start];
        bool is_rest = edit->screen->alternate &&
                       char_set_has(&rule->parts, char_id_of(first) - 1, &(size_t){0});
        first->kept = is_rest ? 0 : MIN((int)(end - start), width_of(rule));
        for (size_t i = start; i < end; i++)
            edit->places[i].rule = rule;
        any = true;
    }
    return any;
}

static struct row *add_row(struct replacements *rules)
{
    rules->rows = mem_grow((void *)rules->rows, &rules->row_capacity, rules->row_count + 1,
                           sizeof(struct row *));
    if (rules->row_count == rules->rows_made)
        rules->rows[rules->rows_made++] = row_new();
    row_empty(rules->rows[rules->row_count], COLOR_DEFAULT);
    return rules->rows[rules->row_count++];
}

static int next_column(const struct line_edit *edit)
{
    const struct replacements *rules = edit->rules;
    return (int)(rules->row_count - 1) * edit->screen->grid->cols +
           rules->rows[rules->row_count - 1]->length;
}

/* Adds the character at that column of a row, in the style of the place. */
static void put(struct line_edit *edit, const struct char_place *place, const struct row *from,
                int x)
{
    struct replacements *rules = edit->rules;
    struct row *row = rules->rows[rules->row_count - 1];
    int width = row_cell_width(from, x);
    if (edit->limit && next_column(edit) + width > edit->limit)
        return;
    if (row->length + width > edit->screen->grid->cols) {
        row->wrapped = true;
        row = add_row(rules);
    }
    for (int half = 0, at = row->length; half < width; half++, at++) {
        struct cluster text;
        row_copy_cell(row, at, place->row, place->x);
        struct style style = row_whole_style(row, at);
        row_read_cluster(from, x + half, &text);
        row_put(row, at, &text, char_id_of(place), &style);
    }
}

static bool is_border(uint32_t code)
{
    return code >= u'─' && code <= u'╿';
}

/* On a full screen every word keeps its column, and elsewhere one that the cursor jumped to. */
static bool holds_column(const struct line_edit *edit, const struct char_place *place)
{
    if (edit->limit)
        return code_of(place) == ' ' || is_border(code_of(place));
    return !char_id_of(place) && edit->places[edit->count - 1].column < edit->screen->grid->cols;
}

/* The place before a border cannot be given up, so a longer text is cut there. */
static int limit_from(const struct line_edit *edit, size_t index, int end)
{
    while (index < edit->count &&
           (edit->places[index].rule || !is_border(code_of(&edit->places[index]))))
        index++;
    return index < edit->count ? edit->places[index].column : end;
}

static void pad(struct line_edit *edit, const struct char_place *style, int column)
{
    static const struct row blank;
    for (int count = column - next_column(edit); count > 0; count--)
        put(edit, style, &blank, 0);
}

static void write_place(struct line_edit *edit, size_t index)
{
    const struct char_place *place = &edit->places[index];
    if (place->rule) {
        const struct row *text = term_screen(place->rule->cells)->grid->screen[0];
        for (int x = 0; x < place->kept; x += row_cell_width(text, x))
            put(edit, place, text, x);
        return;
    }
    bool holds = index > 0 && holds_column(edit, place);
    if (holds)
        pad(edit, code_of(place) == ' ' ? place : place - 1, place->column);
    bool is_spare = holds && code_of(place) == ' ' && code_of(place - 1) == ' ' && !place[-1].rule;
    if (!is_spare || next_column(edit) <= place->column)
        put(edit, place, place->row, place->x);
}

static void write_rows(struct line_edit *edit, int first, int last)
{
    struct replacements *rules = edit->rules;
    const struct screen *screen = edit->screen;
    int cols = screen->grid->cols;
    int cursor = (screen->cursor.y - first) * cols + screen->cursor.x;
    int moved = -1;
    int end = edit->places[edit->count - 1].column + 1;
    rules->row_count = 0;
    add_row(rules);
    for (size_t i = 0; i < edit->count; i++) {
        if (screen->alternate && edit->places[i].column >= edit->limit)
            edit->limit = limit_from(edit, i + 1, (last - first + 1) * cols);
        if (moved < 0 && edit->places[i].column >= cursor)
            moved = next_column(edit);
        write_place(edit, i);
    }
    if (screen->alternate)
        pad(edit, &edit->places[edit->count - 1], end);
    moved = moved < 0 ? next_column(edit) + cursor - end : moved;
    rules->rows[rules->row_count - 1]->fill = grid_row(screen->grid, last)->fill;
    bool has_cursor = screen->cursor.y >= first && screen->cursor.y <= last;
    while (screen->alternate ? (int)rules->row_count <= last - first
                             : has_cursor && (int)rules->row_count * cols <= moved)
        add_row(rules);
    moved = MIN(moved, (int)rules->row_count * cols - 1);
    rules->cursor = (struct point){moved % cols, moved / cols};
}

bool replacements_edit_line(struct replacements *rules, const struct screen *screen, int first,
                            int last)
{
    struct line_edit edit = {rules, .screen = screen};
    read_places(&edit, first, last);
    bool changes = mark_matches(&edit);
    /* A line that the cursor has left is finished, and counts as it reads. */
    bool may_grow = screen->alternate || (screen->cursor.y >= first && screen->cursor.y <= last);
    for (size_t i = 0; may_grow && i < rules->count; i++)
        changes |= mark_parts(&edit, &rules->items[i]);
    if (changes)
        write_rows(&edit, first, last);
    free(edit.places);
    buf_free(&edit.text);
    return changes;
}

bool replacements_finish(const struct replacements *rules, struct error *err)
{
    for (const struct replacement *rule = rules->items; rule < rules->items + rules->count;
         rule++) {
        if (!pattern_check(rule->pattern, err))
            return false;
        if (!rule->has_matched && rule->parts.count == 0)
            warn("--replace '%s' matches nothing", rule->source);
    }
    return true;
}

void replacements_free(struct replacements *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        pattern_free(rules->items[i].pattern);
        term_free(rules->items[i].cells);
        char_set_free(&rules->items[i].parts);
    }
    for (size_t i = 0; i < rules->rows_made; i++)
        row_free(rules->rows[i]);
    free((void *)rules->rows);
    free(rules->items);
}
