#include "replay/redact/lookahead.h"

enum { STEPS_BETWEEN_LOOKS = 1000000, LONGEST_WORD = 24 };

static const struct buf *read_line(struct settling *settling, const struct grid *grid, int *y)
{
    line_read(&settling->line, grid, *y);
    *y = settling->line.last_row + 1;
    return &settling->line.text;
}

static void note_words(struct settling *settling, const struct grid *grid)
{
    struct buf word = {0};
    for (int y = 0; y < grid->rows;) {
        const struct buf *text = read_line(settling, grid, &y);
        if (!matcher_sees_anchor(settling->matcher, text))
            continue;
        for (const char *at = text->data; *at; at += word.length + strspn(at + word.length, " ")) {
            word.length = 0;
            buf_add(&word, at, strcspn(at, " "));
            buf_string(&word);
            if (!matcher_sees_anchor(settling->matcher, &word))
                continue;
            buf_add(&settling->words, at, LESSER(word.length, LONGEST_WORD));
            buf_add_char(&settling->words, '\0');
        }
    }
    buf_free(&word);
}

static bool shows_old_text(const struct grid *grid, uint32_t last_write)
{
    for (int y = 0; y < grid->rows; y++) {
        const struct row *row = grid->screen[y];
        for (int x = 0; x < row->length; x++)
            if (row->cells[x].write && row->cells[x].write <= last_write &&
                row->cells[x].text != ' ')
                return true;
    }
    return false;
}

static bool has_settled(struct settling *settling, const struct grid *grid)
{
    const struct buf *words = &settling->words;
    /* Any text could be the beginning of what a user's own pattern matches. */
    if (matcher_has_own_patterns(settling->matcher) && shows_old_text(grid, settling->last_write))
        return false;
    for (int y = 0; y < grid->rows && words->length > 0;) {
        const struct buf *text = read_line(settling, grid, &y);
        for (size_t at = 0; at < words->length; at += strlen(words->data + at) + 1)
            if (strstr(text->data, words->data + at))
                return false;
    }
    return true;
}

enum cast_step settling_peek(struct settling *settling, struct player *player, struct error *err)
{
    const struct grid *grid = term_screen(player->term)->grid;
    uint64_t now = player_moment(player).step;
    if (!settling->is_past_end) {
        enum cast_step step = player_peek(player, settling->end, err);
        bool is_cut = step == CAST_GOT_EVENT && player->event.code == CAST_OUTPUT &&
                      player->event.length > settling->end.step - now;
        if ((step == CAST_AT_END && now <= settling->end.step) || is_cut)
            player_leave_bookmark(player);
        if (step != CAST_AT_END || player->at_end)
            return step;
        settling->is_past_end = true;
        settling->next_look = now + STEPS_BETWEEN_LOOKS;
        settling->last_write = (uint32_t)term_writes(player->term);
        note_words(settling, grid);
    }
    if (now >= settling->next_look) {
        if (has_settled(settling, grid))
            return CAST_AT_END;
        settling->next_look = now + STEPS_BETWEEN_LOOKS;
    }
    return player_peek(player, MOMENT_END, err);
}

void settling_free(struct settling *settling)
{
    buf_free(&settling->words);
    line_free(&settling->line);
}
