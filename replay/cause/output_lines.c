#include "replay/cause/output_lines.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/base/map.h"
#include "formats/base/text.h"
#include "replay/analysis/transcriber.h"

enum {
    WHOLE_PAGES = 128, /* an output of up to this many is read whole */
    LAST_PAGES = 16,
    ERROR_PAGES = 12,
    MAX_LINES = 60000,
    LONGEST_LINE = 2000,
};

/* Only whether a number is 0 counts, and a long word with digits is taken for an id. */
uint64_t shape_of(const char *text)
{
    enum { SHORTEST_ID = 7 };
    char shape[LONGEST_LINE];
    size_t length = 0;
    for (const char *word = text; *word && length < sizeof shape;) {
        size_t size = 0;
        bool has_digit = false;
        for (; isalnum((unsigned char)word[size]) || word[size] & 0x80 ||
               (has_digit && word[size] == '.' && isdigit((unsigned char)word[size + 1]));
             size++)
            has_digit |= isdigit((unsigned char)word[size]) != 0;
        if (has_digit && (size >= SHORTEST_ID || isdigit((unsigned char)*word))) {
            shape[length++] = size == 1 && *word == '0' ? '0' : '1';
        } else {
            memcpy(shape + length, word, MIN(size, sizeof shape - length));
            length += MIN(size, sizeof shape - length);
        }
        word += MAX(size, 1);
    }
    return mem_hash(shape, length);
}

bool line_has_words(const struct output_line *line)
{
    enum { MIN_LETTERS = 4, SIGNS_LEAD = 0xe2, EMOJI_LEAD = 0xf0 };
    int letters = 0;
    for (const unsigned char *at = (const unsigned char *)body_of(line);
         *at && letters < MIN_LETTERS; at++)
        letters += isalpha(*at) || (*at >= 0xc0 && *at != SIGNS_LEAD && *at != EMOJI_LEAD);
    return letters == MIN_LETTERS;
}

static bool is_red(color value)
{
    enum { RED = 1, BRIGHT_RED = 9, CUBE = 16, GREYS = 232 };
    int index = (int)(value & COLOR_VALUE);
    if (value & COLOR_RGB)
        return index >> 16 > 2 * MAX(index >> 8 & 0xff, index & 0xff);
    if (index >= CUBE && index < GREYS)
        return (index - CUBE) / 36 >= 3 && (index - CUBE) % 36 < 6 + 2 && (index - CUBE) % 6 < 2;
    return value & COLOR_INDEXED && (index == RED || index == BRIGHT_RED);
}

/* GitHub's runner lists a step's script in bold cyan. */
static bool is_listed_script(const struct transcript_row *piece)
{
    enum { CYAN = 6 };
    const struct style listed = {COLOR_INDEXED | CYAN, .attrs = ATTR_BOLD};
    const struct style first = row_style(piece->row, piece->from);
    const struct style last = row_style(piece->row, MAX(piece->to - 1, 0));
    return piece->row->log_line && style_equal(&first, &listed) && style_equal(&last, &listed);
}

/* Makes lines of a transcriber's pieces. */
struct line_joiner {
    void (*take)(void *user, struct output_line line, const struct buf *text);
    void *user;
    const struct player *player;
    struct output_line line;
    struct buf text;
    bool is_cut;
};

static void note_cells(struct line_joiner *joiner, const struct transcript_row *piece)
{
    struct output_line *line = &joiner->line;
    const struct row *row = piece->row;
    for (int x = piece->from; x < piece->to; x++) {
        if (!row->cells[x].char_id)
            continue;
        uint64_t count = term_widen_char_id(joiner->player->term, row->cells[x].char_id);
        line->chars_before = MIN(line->chars_before, count - 1);
        line->chars_after = MAX(line->chars_after, count);
        if (row->cells[x].style && row->cells[x].text != ' ')
            line->is_red |= is_red(row_style(row, x).fg) || is_red(row_style(row, x).bg);
    }
}

static void join_piece(void *user, const struct transcript_row *piece)
{
    struct line_joiner *joiner = user;
    struct buf *text = &joiner->text;
    if (piece->row && piece->begins)
        joiner->line =
            (struct output_line){.time = piece->row->time,
                                 .log_line = piece->row->log_line,
                                 .chars_before = UINT64_MAX,
                                 .shown = player_moment(joiner->player),
                                 .shown_bytes = term_bytes(joiner->player->term),
                                 .match.rule = is_listed_script(piece) ? &echoed_command : NULL,
                                 .is_after_blank = piece->blank_lines > 0};
    joiner->is_cut |= piece->row && text->length >= LONGEST_LINE;
    if (piece->row && !joiner->is_cut) {
        row_write_text(piece->row, piece->from, piece->to, text);
        note_cells(joiner, piece);
    }
    if (!piece->ends)
        return;
    text_trim_end(text, " ");
    buf_add_string(text, joiner->is_cut ? "…" : "");
    if (*buf_string(text))
        joiner->take(joiner->user, joiner->line, text);
    text->length = 0;
    joiner->is_cut = false;
}

/* Keeps the last lines, and of the others those around the first that weigh anything. */
static void thin_out(struct output_lines *lines)
{
    enum { BEFORE = 20, AFTER = 60 };
    size_t kept = 0;
    size_t keep_until = 0;
    bool has_gap = false;
    for (size_t i = 0; i < lines->count; i++) {
        if (i + BEFORE < lines->count && weight_of(&lines->items[i + BEFORE]) >= ERROR_WEIGHT &&
            kept < MAX_LINES / 4)
            keep_until = i + BEFORE + AFTER;
        bool keeps = i < MAX(keep_until, BEFORE + AFTER) || i + MAX_LINES / 4 >= lines->count;
        lines->items[i].is_after_gap |= has_gap;
        has_gap = !keeps;
        if (keeps)
            lines->items[kept++] = lines->items[i];
        else
            free(lines->items[i].text);
    }
    lines->count = kept;
}

struct reading {
    struct output_lines *lines;
    const struct command *command;
    bool has_gap;
};

static void add_line(void *user, struct output_line line, const struct buf *text)
{
    struct reading *reading = user;
    struct output_lines *lines = reading->lines;
    line.text = mem_string(text->data);
    if (!line.match.rule)
        line.match = rule_matcher_find(lines->matcher, (struct slice){text->data, text->length});
    line.shape = shape_of(line.text);
    line.command = reading->command;
    line.is_after_gap = reading->has_gap;
    reading->has_gap = false;
    if (lines->count == MAX_LINES)
        thin_out(lines);
    lines->items = mem_grow(lines->items, &lines->capacity, lines->count + 1, sizeof line);
    lines->items[lines->count++] = line;
}

void output_lines_add_text(struct output_lines *lines, const char *text,
                           const struct command *command)
{
    struct reading reading = {lines, command, true};
    struct buf line = {0};
    bool is_after_blank = false;
    lines->matcher = lines->matcher ? lines->matcher : rule_matcher_new();
    for (const char *at = text, *end; (end = strchr(at, '\n')); at = end + 1) {
        size_t length = MIN(end - at, LONGEST_LINE);
        line.length = 0;
        buf_add(&line, at, length - text_unfinished(at, length));
        if (*buf_string(&line))
            add_line(&reading,
                     (struct output_line){.chars_before = at - text,
                                          .chars_after = end + 1 - text,
                                          .is_after_blank = is_after_blank},
                     &line);
        is_after_blank = line.length == 0;
    }
    buf_free(&line);
}

/* Goes to the last segment that begins before that character, if that is ahead. */
static bool skip_towards(struct player *player, uint64_t char_count, struct error *err)
{
    const struct index *index = &player->recording->index;
    size_t segment = player->segment;
    while (segment < index->count && index->segments[segment].end.char_count <= char_count)
        segment++;
    return segment == player->segment || player_jump(player, segment, err);
}

static bool read_chars(struct reading *reading, struct transcriber transcriber, struct moment end,
                       struct error *err)
{
    struct player *player = &reading->lines->player;
    struct line_joiner joiner = {add_line, reading, .player = player};
    enum cast_step step = CAST_AT_END;
    if (!skip_towards(player, transcriber.chars_from, err))
        return false;
    transcriber.read = join_piece;
    transcriber.user = &joiner;
    transcriber_begin(&transcriber, player->term);
    /* A step at a time, as the next part to be read may begin in the same event. */
    while (term_char_count(player->term) <= transcriber.chars_to &&
           (step = player_peek(player, end, err)) == CAST_GOT_EVENT)
        player_play(player, (struct moment){end.time, MIN(end.step, player_moment(player).step +
                                                                        PAGE_CHARS / 2)});
    transcriber_end(&transcriber);
    buf_free(&joiner.text);
    reading->has_gap = true;
    return step != CAST_FAILED;
}

/* Sets a byte for each page to be read, counted from `first`. */
static void choose_pages(const struct error_pages *pages, uint64_t first, size_t count,
                         char *is_chosen)
{
    size_t at_end = count <= WHOLE_PAGES ? count : LAST_PAGES;
    memset(is_chosen + count - at_end, true, at_end);
    /* Of equals, the first and the last are taken in turn. */
    for (int round = 0; round < ERROR_PAGES; round++) {
        size_t best = 0;
        int best_weight = 0;
        for (size_t i = 0; i < count - at_end; i++) {
            int weight = is_chosen[i] ? 0 : error_pages_weight(pages, first + i);
            if (weight > best_weight || (weight == best_weight && round % 2))
                best = i, best_weight = weight;
        }
        if (best_weight > 0)
            memset(is_chosen + best - (best > 0), true, 2 + (best > 0));
    }
}

/* The count of characters at a moment. */
static bool count_chars(struct player *player, struct moment moment, uint64_t *count,
                        struct error *err)
{
    bool ok = player_seek(player, moment, err);
    *count = term_char_count(player->term);
    return ok;
}

bool output_lines_read(struct output_lines *lines, struct recording *recording,
                       const struct error_pages *pages, const struct command *command,
                       struct range range, struct error *err)
{
    struct player *player = &lines->player;
    if (!lines->matcher) {
        lines->matcher = rule_matcher_new();
        player_open(player, recording, PLAYER_MASKED);
    }
    struct moment start = moment_of(command->start);
    struct moment end =
        command->has_ended && !command->is_whole_run ? moment_of(command->end) : MOMENT_END;
    uint64_t from = command->start.char_count;
    uint64_t to = MAX(command->end.char_count, from);
    if (moment_before(range.to, end) || (!command->has_ended && !command->is_whole_run)) {
        end = moment_before(range.to, end) ? range.to : end;
        if (!count_chars(player, end, &to, err))
            return false;
    }
    if (!player_seek(player,
                     range.from.time > start.time ? moment_before_time(range.from.time) : start,
                     err))
        return false;
    from = range.from.time > start.time ? term_char_count(player->term) : from;
    uint64_t first = from / PAGE_CHARS;
    size_t count = MAX(to, from) / PAGE_CHARS + 1 - first;
    char *is_chosen = mem_alloc(count + 1, 1);
    choose_pages(pages, first, count, is_chosen);
    struct reading reading = {lines, command, true};
    bool ok = true;
    for (size_t i = 0, length; ok && i < count; i += MAX(length, 1)) {
        length = strlen(is_chosen + i);
        const struct transcriber transcriber = {
            .first_log_line = range.first_log_line,
            .with_alternate = command->on_alternate,
            .skips_status_line = command->on_alternate,
            .is_narrowed = true,
            .chars_from = MAX(from, (first + i) * PAGE_CHARS),
            .chars_to = MAX(from, MIN(to, (first + i + length) * PAGE_CHARS))};
        ok = length == 0 || read_chars(&reading, transcriber, end, err);
    }
    free(is_chosen);
    return ok;
}

static void see_good_line(void *user, struct output_line line, const struct buf *text)
{
    (void)line;
    struct output_line *first = map_get(user, shape_of(text->data));
    if (first)
        first->is_in_good_run = true;
}

bool output_lines_compare(struct output_lines *lines, struct recording *good, struct error *err)
{
    struct map by_shape = {0};
    for (size_t i = 0; i < lines->count; i++)
        map_put(&by_shape, lines->items[i].shape, &lines->items[i]);
    struct player player;
    player_open(&player, good, PLAYER_UNMASKED);
    struct line_joiner joiner = {see_good_line, &by_shape, .player = &player};
    struct transcriber transcriber = {join_piece, .user = &joiner};
    transcriber_begin(&transcriber, player.term);
    bool ok = player_run_to(&player, MOMENT_END, err);
    transcriber_end(&transcriber);
    player_close(&player);
    for (size_t i = 0; i < lines->count; i++) {
        const struct output_line *twin = map_get(&by_shape, lines->items[i].shape);
        lines->items[i].is_in_good_run = twin->is_in_good_run;
    }
    buf_free(&joiner.text);
    map_free(&by_shape, NULL);
    return ok;
}

void output_lines_free(struct output_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        free(lines->items[i].text);
    free(lines->items);
    rule_matcher_free(lines->matcher);
    player_close(&lines->player);
}
