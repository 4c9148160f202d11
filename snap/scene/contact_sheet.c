#include "snap/scene/contact_sheet.h"

#include <math.h>
#include <stdlib.h>

/* A screen is looked at once it has stood this long, and at most this often in all. */
#define SETTLED (40 * MILLISECOND)
enum { MAX_LOOKS = 2000, LOOKS_WHILE_BUSY = 200 };

struct candidate {
    micros time;
    struct size size;
    uint16_t *cells; /* a hash of each; 0 for a blank */
    size_t inked;    /* cells with text */
    size_t unlike_next;
};

struct shortlist {
    struct candidate items[MAX_SHEET + 1];
    int count, wanted;
    micros duration;
};

static struct candidate observe(const struct grid *grid, micros time)
{
    struct candidate seen = {time,
                             {grid->cols, grid->rows},
                             mem_alloc((size_t)grid->cols * grid->rows, sizeof(uint16_t)),
                             0,
                             0};
    for (int y = 0; y < grid->rows; y++) {
        for (int x = row_styled_end(grid->screen[y], grid->cols) - 1; x >= 0; x--) {
            uint64_t hash = row_hash_cell(grid->screen[y], x);
            seen.cells[y * grid->cols + x] = hash ? (uint16_t)(hash | 1) : 0;
            seen.inked += row_text(grid->screen[y], x) != ' ';
        }
    }
    return seen;
}

static size_t count_differences(const struct candidate *a, const struct candidate *b)
{
    if (a->size.cols != b->size.cols || a->size.rows != b->size.rows)
        return MAX(a->inked, b->inked);
    size_t count = 0;
    for (int i = 0; i < a->size.cols * a->size.rows; i++)
        count += a->cells[i] != b->cells[i];
    return count;
}

/*
 * How much the sheet would lose without this moment: how much it differs from the next, at most all
 * that it shows. Its duration counts a little, so that a log whose screens all differ is sampled
 * evenly.
 */
static double worth(const struct shortlist *list, int i)
{
    const struct candidate *item = &list->items[i];
    micros span = item[1].time - (i > 0 ? item[-1].time : 0);
    return (double)MIN(item->unlike_next, item->inked) *
           sqrt(0.01 + (double)span / (double)(list->duration + 1));
}

static void drop(struct shortlist *list, int i)
{
    struct candidate *items = list->items;
    free(items[i].cells);
    memmove(items + i, items + i + 1, (--list->count - i) * sizeof *items);
    if (i > 0 && i < list->count)
        items[i - 1].unlike_next = count_differences(&items[i - 1], &items[i]);
}

static void consider(struct shortlist *list, struct candidate seen, bool is_last)
{
    if (list->count > 0) {
        struct candidate *previous = &list->items[list->count - 1];
        previous->unlike_next = count_differences(previous, &seen);
        if (previous->unlike_next == 0 && !is_last) {
            free(seen.cells);
            return;
        }
    }
    list->items[list->count++] = seen;
    while (list->count > 1) {
        int least = 0;
        for (int i = 1; i < list->count - 1; i++)
            if (worth(list, i) < worth(list, least))
                least = i;
        if (list->count <= list->wanted && worth(list, least) > 0)
            break;
        drop(list, least);
    }
}

static bool choose(struct shortlist *list, struct player *player, struct moment end,
                   struct error *err)
{
    micros checked_at = -LONGEST_TIME;
    enum cast_step step;
    while ((step = player_peek(player, end, err)) == CAST_GOT_EVENT) {
        micros standing = player->event.time - player->time;
        micros unseen = player->event.time - checked_at;
        if (standing > 0 && !term_is_updating(player->term) &&
            unseen >= list->duration / (standing >= SETTLED ? MAX_LOOKS : LOOKS_WHILE_BUSY)) {
            consider(list, observe(term_screen(player->term)->grid, player->time), false);
            checked_at = player->event.time;
        }
        player_play(player, end);
    }
    consider(list, observe(term_screen(player->term)->grid, player_time_at(player, end)), true);
    return step != CAST_FAILED;
}

static bool add_moment(struct picture *picture, struct look *look, const struct player *player,
                       micros time, struct error *err)
{
    const char *prefix = look->options.title;
    char *title =
        format_string("%s%s%s", format_time(time).text, prefix ? "  " : "", prefix ? prefix : "");
    bool ok = picture_add(picture, look, term_screen(player->term), title, err) &&
              picture_arrange(picture, true, err);
    free(title);
    return ok;
}

bool sheet_fill(struct picture *picture, struct look *look, struct recording *recording, int count,
                struct moment end, struct error *err)
{
    struct shortlist list = {.wanted = count};
    struct player player;
    look->options.window = true;
    player_open(&player, recording, PLAYER_SKIMMING);
    bool ok = player_seek(&player, end, err);
    list.duration = player.time;
    player_close(&player);
    player_open(&player, recording, PLAYER_MASKED);
    ok = ok && choose(&list, &player, end, err);
    for (int i = 0; i < list.count; i++) {
        struct moment moment =
            i == list.count - 1 ? end : (struct moment){list.items[i].time, ANY_STEP};
        ok = ok && player_seek(&player, moment, err) &&
             add_moment(picture, look, &player, list.items[i].time, err);
        free(list.items[i].cells);
    }
    player_close(&player);
    return ok;
}
