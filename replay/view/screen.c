#include "replay/view/views.h"

bool view_screen(const struct view_request *request, struct error *err)
{
    struct moment moment = request->excerpt->range.to;
    struct player player;
    player_open(&player, &request->excerpt->recording, PLAYER_MASKED);
    bool ok = player_seek(&player, moment, err);
    if (ok) {
        struct screen_view view = {.format = request->format,
                                   .time = player_time_at(&player, moment)};
        struct buf out = {0};
        screen_view_write(&view, term_screen(player.term), &out);
        buf_flush(&out, stdout);
        buf_free(&out);
    }
    player_close(&player);
    return ok;
}
