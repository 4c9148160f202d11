/* One pass through a recording: its events into a terminal, up to any moment. */
#ifndef REPLAY_PLAYER_H
#define REPLAY_PLAYER_H

#include "replay/recording.h"

/*
 * A point in a recording. `step` counts bytes of output and resizes, so a
 * moment can lie inside an event. With ANY_STEP it is after all events at `time`.
 */
struct moment {
    micros time;
    uint64_t step;
};

#define ANY_STEP UINT64_MAX
#define MOMENT_END ((struct moment){NEVER, ANY_STEP})

static inline bool moment_before(struct moment a, struct moment b)
{
    return a.time < b.time || (a.time == b.time && a.step < b.step);
}

struct player {
    struct recording *recording;
    struct cast_reader *reader;
    struct term *term; /* NULL when skimming */
    struct size size;
    micros time; /* of the last event played */
    bool at_end;

    struct cast_event event; /* what is left of the next one, after player_peek */
    bool has_event;
    uint64_t events, bytes, resizes;
};

bool player_open(struct player *player, struct recording *recording, struct error *err);

/* The same without a terminal, for passes that need only times, sizes and markers. */
bool player_open_skimming(struct player *player, struct recording *recording, struct error *err);

/* Also after a failed open. */
void player_close(struct player *player);

/* Readies player->event without playing it. CAST_AT_END also when it lies past limit. */
enum cast_step player_peek(struct player *player, struct moment limit, struct error *err);

/* Plays the readied event, or its part before limit. */
void player_play(struct player *player, struct moment limit);

bool player_run_to(struct player *player, struct moment limit, struct error *err);

/* Also right inside a terminal's hook. */
struct moment player_moment(const struct player *player);

/* The clock after running to limit: a time past the end means the end. */
micros player_time_at(const struct player *player, struct moment limit);

/* The readied event's data as masked text; the caller frees it. */
char *player_event_text(const struct player *player);

#endif
