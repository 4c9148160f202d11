#include "replay/player.h"

bool player_open_skimming(struct player *player, struct recording *recording, struct error *err)
{
    *player = (struct player){.recording = recording,
                              .size = recording->header.size,
                              .reader = recording_read(recording, err)};
    return player->reader != NULL;
}

bool player_open(struct player *player, struct recording *recording, struct error *err)
{
    if (!player_open_skimming(player, recording, err))
        return false;
    player->term = term_new(player->size);
    term_hooks(player->term)->newline_returns = recording->source.raw;
    if (recording->redactor)
        redactor_apply(recording->redactor, player->term);
    return true;
}

void player_close(struct player *player)
{
    cast_reader_close(player->reader);
    term_free(player->term);
    *player = (struct player){0};
}

enum cast_step player_peek(struct player *player, struct moment limit, struct error *err)
{
    if (!player->has_event && !player->at_end) {
        enum cast_step step = player->events == player->recording->event_count
                                  ? CAST_AT_END
                                  : cast_reader_next(player->reader, &player->event, err);
        if (step == CAST_FAILED)
            return step;
        player->has_event = step == CAST_GOT_EVENT;
        player->at_end = step == CAST_AT_END;
        player->events += player->has_event;
        if (player->at_end)
            player->recording->event_count = player->events;
    }
    if (player->at_end || player->event.time > limit.time)
        return CAST_AT_END;
    bool takes_steps = player->event.code == CAST_OUTPUT || player->event.code == CAST_RESIZE;
    return takes_steps && player_moment(player).step >= limit.step ? CAST_AT_END : CAST_GOT_EVENT;
}

void player_play(struct player *player, struct moment limit)
{
    struct cast_event *event = &player->event;
    player->time = event->time;
    player->has_event = false;
    if (event->code == CAST_RESIZE) {
        player->size = event->size;
        if (player->term)
            term_resize(player->term, event->size);
        player->resizes++;
        if (player->term)
            term_report_changes(player->term);
    } else if (event->code == CAST_OUTPUT) {
        size_t length = LESSER(event->length, limit.step - player_moment(player).step);
        if (player->term)
            term_write(player->term, event->time, event->data, length);
        player->bytes += length;
        event->data += length;
        event->length -= length;
        player->has_event = event->length > 0;
    }
}

bool player_run_to(struct player *player, struct moment limit, struct error *err)
{
    enum cast_step step;
    while ((step = player_peek(player, limit, err)) == CAST_GOT_EVENT)
        player_play(player, limit);
    return step != CAST_FAILED;
}

struct moment player_moment(const struct player *player)
{
    uint64_t bytes = player->term ? term_bytes(player->term) : player->bytes;
    return (struct moment){player->time, bytes + player->resizes};
}

micros player_time_at(const struct player *player, struct moment limit)
{
    return player->at_end ? player->time : limit.time;
}

char *player_event_text(const struct player *player)
{
    char *text = mem_string(player->event.data);
    redactor_mask_string(player->recording->redactor, &text);
    return text;
}
