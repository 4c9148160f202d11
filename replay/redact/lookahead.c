#include "replay/redact/lookahead.h"

enum { STEPS_BETWEEN_LOOKS = 1000000, LONGEST_WORD = 24 };

static const struct buf *read_line(struct lookahead *lookahead, const struct grid *grid, int *y)
{
    line_read(&lookahead->line, grid, *y);
    *y = lookahead->line.last_row + 1;
    return &lookahead->line.text;
}

static void note_words(struct lookahead *lookahead, const struct grid *grid)
{
    struct buf word = {0};
    for (int y = 0; y < grid->rows;) {
        const struct buf *text = read_line(lookahead, grid, &y);
        if (!matcher_sees_keyword(lookahead->matcher, text))
            continue;
        for (const char *at = text->data; *at; at += word.length + strspn(at + word.length, " ")) {
            word.length = 0;
            buf_add(&word, at, strcspn(at, " "));
            buf_string(&word);
            if (!matcher_sees_keyword(lookahead->matcher, &word))
                continue;
            buf_add(&lookahead->words, at, MIN(word.length, LONGEST_WORD));
            buf_add_char(&lookahead->words, '\0');
        }
    }
    buf_free(&word);
}

static bool shows_old_text(const struct grid *grid, uint32_t last_char_id)
{
    for (int y = 0; y < grid->rows; y++) {
        const struct row *row = grid->screen[y];
        for (int x = 0; x < row->length; x++)
            if (row->cells[x].char_id && row->cells[x].char_id <= last_char_id &&
                row->cells[x].text != ' ')
                return true;
    }
    return false;
}

static bool has_settled(struct lookahead *lookahead, const struct grid *grid)
{
    const struct buf *words = &lookahead->words;
    /* Any text could be the beginning of what a user's own pattern matches. */
    if (matcher_has_own_patterns(lookahead->matcher) &&
        shows_old_text(grid, lookahead->last_char_id))
        return false;
    for (int y = 0; y < grid->rows && words->length > 0;) {
        const struct buf *text = read_line(lookahead, grid, &y);
        for (size_t at = 0; at < words->length; at += strlen(words->data + at) + 1)
            if (strstr(text->data, words->data + at))
                return false;
    }
    return true;
}

enum cast_step lookahead_peek(struct lookahead *lookahead, struct player *player, struct error *err)
{
    const struct grid *grid = term_screen(player->term)->grid;
    uint64_t now = player_moment(player).step;
    if (!lookahead->is_past_end) {
        enum cast_step step = player_peek(player, lookahead->end, err);
        bool is_cut = step == CAST_GOT_EVENT && player->event.code == CAST_OUTPUT &&
                      player->event.length > lookahead->end.step - now;
        if ((step == CAST_AT_END && now <= lookahead->end.step) || is_cut)
            player_leave_bookmark(player);
        if (step != CAST_AT_END || player->at_end)
            return step;
        lookahead->is_past_end = true;
        lookahead->next_check = now + STEPS_BETWEEN_LOOKS;
        lookahead->last_char_id = (uint32_t)term_char_count(player->term);
        note_words(lookahead, grid);
    }
    if (now >= lookahead->next_check) {
        if (has_settled(lookahead, grid))
            return CAST_AT_END;
        lookahead->next_check = now + STEPS_BETWEEN_LOOKS;
    }
    return player_peek(player, MOMENT_END, err);
}

void lookahead_free(struct lookahead *lookahead)
{
    buf_free(&lookahead->words);
    line_free(&lookahead->line);
}
