/*
 * One pass through a recording: its events into a terminal, from any moment to any other.
 * Players do not disturb one another, and one that goes past the end of the index extends it.
 */
#ifndef REPLAY_PLAYER_H
#define REPLAY_PLAYER_H

#include "formats/source/event_reader.h"
#include "replay/recording.h"
#include "replay/term/backlog.h"

/*
 * A point in a recording. `step` counts bytes of output and resizes, so a
 * moment can lie inside an event. With ANY_STEP it is after all events at `time`.
 */
struct moment {
    micros time;
    uint64_t step;
};

#define ANY_STEP UINT64_MAX
#define MOMENT_START ((struct moment){0, 0})
#define MOMENT_END ((struct moment){NEVER, ANY_STEP})

static inline bool moment_before(struct moment a, struct moment b)
{
    return a.time < b.time || (a.time == b.time && a.step < b.step);
}

/* The last moment before anything happens at this time. */
static inline struct moment moment_before_time(micros time)
{
    return time > 0 ? (struct moment){time - 1, ANY_STEP} : MOMENT_START;
}

static inline struct moment moment_of(struct boundary boundary)
{
    return (struct moment){boundary.time, boundary.step};
}

struct range {
    struct moment from, to;
    long first_log_line; /* if it begins at a line of a log, which may share its time with others */
};

enum player_trait {
    PLAYER_UNMASKED = 0,      /* for finding moments and secrets */
    PLAYER_MASKED = 1 << 0,   /* for whatever is shown to someone */
    PLAYER_SKIMMING = 1 << 1, /* for times, sizes and markers: it may have no terminal */
    PLAYER_WORKER = 1 << 2, /* for a worker thread: it changes nothing shared, and masks no title */
};

struct player {
    struct recording *recording;
    unsigned traits;
    struct event_reader *events;
    struct term *term;
    struct checkpoint at; /* its position is before any event that is only partly played */
    micros time;          /* of the last event played */
    bool at_end;
    bool at_checkpoint; /* a segment could end here, with or without an index */
    size_t segment;     /* that it is in; the index's count beyond the last */

    struct cast_event event; /* what is left of the next one, after player_peek */
    bool has_event;
    size_t played; /* bytes of it */

    /* While one is in use, the terminal is up to date only at the start of a segment. */
    struct backlog *backlog;
    struct backlog *own_backlog; /* for running where there are no observers */

    struct segment_summary summary; /* since the end of the index */
    bool has_whole_summary;
};

/* It stands at the start. */
void player_open(struct player *player, struct recording *recording, unsigned traits);

/* Also for a zeroed one. */
void player_close(struct player *player);

/*
 * Reads the next event into player->event without playing it. CAST_AT_END also if it lies past
 * limit.
 */
enum cast_step player_peek(struct player *player, struct moment limit, struct error *err);

/* Plays the event that player_peek has read, or its part before limit. */
void player_play(struct player *player, struct moment limit);

/* Output goes through the backlog from now on. NULL ends that, and updates the terminal. */
void player_use_backlog(struct player *player, struct backlog *backlog);

/* Plays every event up to limit, so the terminal's observers miss nothing. */
bool player_run_to(struct player *player, struct moment limit, struct error *err);

/* Goes there, forward or back, by the shortest way. Observers may see any part of that way. */
bool player_seek(struct player *player, struct moment to, struct error *err);

/* Goes to the start of a segment, or the end of the last. Observers see nothing. */
bool player_jump(struct player *player, size_t segment, struct error *err);

/* If the player is at the start of a segment, jumps over those that can_skip allows. */
bool player_skip_segments(struct player *player,
                          bool (*can_skip)(void *user, const struct segment *segment), void *user,
                          struct error *err);

/* Lets it see what the source and the recording's mask have gained since it was opened. */
void player_resume(struct player *player);

/* Saves its state, so that a later seek to this moment is fast. Not for a masked player. */
void player_leave_bookmark(const struct player *player);

/* Whether there is a silence from its last output until then, and not one at a prompt. */
bool player_is_stalled(const struct player *player, micros until);

bool player_is_at_start_of_segment(const struct player *player);

/* False for PLAYER_MASKED too, if the recording has no mask. */
bool player_is_masked(const struct player *player);

/* Also right inside an observer. */
struct moment player_moment(const struct player *player);

/* The clock after running to limit: a time past the end means the end. */
micros player_time_at(const struct player *player, struct moment limit);

/* How many segments a pass up to limit plays whole. */
size_t segments_before(const struct index *index, struct moment limit);

#endif
