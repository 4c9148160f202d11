#include "export/timeline/clip_stats.h"

#include "formats/base/message.h"

enum { HUGE_CLIP = 100000000 };

static void note_screen(struct clip_stats *stats, const struct player *player,
                        const struct look *look)
{
    stats->largest = (struct size){MAX(stats->largest.cols, player->at.size.cols),
                                   MAX(stats->largest.rows, player->at.size.rows)};
    if (look && look->options.trim)
        look_note_used(look, term_screen(player->term), &stats->used);
}

bool clip_stats_measure(struct clip_stats *stats, const struct timeline *timeline,
                        const struct look *look, micros frame, struct error *err)
{
    *stats = (struct clip_stats){0};
    struct playhead head;
    enum cast_step step = CAST_FAILED;
    micros next_frame = 0;
    bool ok = true;
    playhead_open(&head, timeline, look && look->options.trim);
    while (ok && (step = playhead_peek(&head, err)) == CAST_GOT_EVENT) {
        /* A screen that is replaced at the same instant is in no frame. */
        if (head.time > stats->duration)
            note_screen(stats, &head.player, look);
        stats->duration = head.time;
        if (playhead_draws(&head) && head.time >= next_frame) {
            stats->frames++;
            next_frame = head.time + frame;
        }
        stats->bytes += head.jumping ? 0 : head.player.event.length;
        ok = playhead_play(&head, err);
    }
    ok = ok && step != CAST_FAILED;
    if (ok)
        note_screen(stats, &head.player, look);
    if (ok && timeline->is_drawn && timeline->has_poster) {
        ok = player_seek(&head.player, timeline->poster, err);
        note_screen(stats, &head.player, look);
    }
    player_close(&head.player);
    return ok;
}

void warn_if_huge(const char *name, double expected_bytes, bool *has_warned)
{
    if (*has_warned || expected_bytes <= HUGE_CLIP)
        return;
    *has_warned = true;
    warn("%s is heading for about %s, past 100 MB; --from, --to, --speed or --max-size make it "
         "smaller",
         name, format_bytes((int64_t)expected_bytes).text);
}
