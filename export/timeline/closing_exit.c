#include "export/timeline/closing_exit.h"

#include "replay/pattern.h"

#define PROMPT_SIGN "[$#%>❯➜»λ›▶:]"
#define FAREWELL "(?:exit|logout|quit)(?: \\d+|\\(\\))?"

/* Where typing begins on the last prompt. A row id of 0 is none. */
struct input_cell {
    uint64_t row;
    int x;
};

static bool row_matches(const struct row *row, const char *source, int *cells_before)
{
    struct error ignored;
    struct pattern *pattern = pattern_new(source, PATTERN_USED_ONCE, &ignored);
    struct buf text = {0};
    struct span match;
    row_write_text(row, 0, row_text_end(row), &text);
    bool found = pattern_find(pattern, buf_string(&text), text.length, 0, &match);
    text.length = 0;
    for (*cells_before = 0; found && text.length < match.end; ++*cells_before)
        row_write_text(row, *cells_before, *cells_before + 1, &text);
    buf_free(&text);
    pattern_free(pattern);
    return found;
}

static struct input_cell find_last_prompt(const struct screen *screen)
{
    bool has_farewell = false;
    for (int y = screen->cursor.y, x; y >= 0 && !screen->alternate; y--) {
        const struct row *row = screen->grid->screen[y];
        if (row_text_end(row) == 0)
            continue;
        if (!has_farewell && row_matches(row, "^(?:exit|logout)$", &x)) {
            has_farewell = true;
            continue;
        }
        if (row_matches(row, "^.*?" PROMPT_SIGN "(?:|.*? )(?=" FAREWELL "(?:$| {3}))", &x))
            return (struct input_cell){row->id, x};
        if (has_farewell || row_matches(row, PROMPT_SIGN "$", &x))
            return (struct input_cell){row->id, row_text_end(row) + 1};
        break;
    }
    return (struct input_cell){0};
}

static const struct row *find_row(const struct screen *screen, uint64_t id)
{
    for (int y = 0; y < screen->grid->rows; y++)
        if (screen->grid->screen[y]->id == id)
            return screen->grid->screen[y];
    return NULL;
}

/* Plays up to the event that first puts text on the row. */
static bool approach(struct player *player, uint64_t id, struct moment end, struct error *err)
{
    struct moment before = MOMENT_START;
    enum cast_step step;
    if (!player_seek(player, before, err))
        return false;
    while ((step = player_peek(player, end, err)) == CAST_GOT_EVENT) {
        before = player_moment(player);
        player_play(player, end);
        const struct row *row = find_row(term_screen(player->term), id);
        if (row && row_text_end(row) > 0)
            break;
    }
    return step != CAST_FAILED && player_seek(player, before, err);
}

/* A byte at a time, as the prompt and what is typed may have come in one event. */
static bool find_empty_prompt(struct player *player, struct input_cell input, struct moment *end,
                              struct error *err)
{
    const struct screen *screen = term_screen(player->term);
    struct moment last = *end;
    bool has_stood = false;
    enum cast_step step;
    while ((step = player_peek(player, last, err)) == CAST_GOT_EVENT) {
        player_play(player, (struct moment){NEVER, player_moment(player).step + 1});
        const struct row *row = screen->grid->screen[screen->cursor.y];
        if (has_stood && (row->id != input.row || row_text(row, input.x) != ' '))
            break;
        if (row->id == input.row && screen->cursor.x == input.x) {
            has_stood = true;
            *end = player_moment(player);
        }
    }
    return step != CAST_FAILED;
}

bool closing_exit_drop(struct recording *recording, struct moment *end, struct error *err)
{
    struct player player;
    player_open(&player, recording, PLAYER_UNMASKED);
    bool ok = player_seek(&player, *end, err);
    struct input_cell input = find_last_prompt(term_screen(player.term));
    if (ok && input.row)
        ok = approach(&player, input.row, *end, err) && find_empty_prompt(&player, input, end, err);
    player_close(&player);
    return ok;
}
