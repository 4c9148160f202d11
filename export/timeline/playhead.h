/* One pass along a timeline, which keeps the clip's clock. Each part begins with a jump. */
#ifndef EXPORT_TIMELINE_PLAYHEAD_H
#define EXPORT_TIMELINE_PLAYHEAD_H

#include "export/timeline/timeline.h"

/* A NULL cue means that the playhead has gone back, and will tell all of them again. */
struct cue_listener {
    void (*passed)(void *user, const struct cue *cue, micros time);
    void *user;
};

struct playhead {
    const struct timeline *timeline;
    struct player player;
    struct cue_listener listener; /* optional */
    size_t parts_done;
    bool jumping; /* what is readied is that jump, and not player.event */
    micros time;  /* of what is readied, on the clip's clock */

    micros position; /* on the recording's clock */
    size_t next_cue;
    double speed;
    micros speed_from, elapsed,
        idle; /* the clip's time at that speed's start, and the recording's since */
};

/* Close it with player_close. Without a screen it is much quicker. */
void playhead_open(struct playhead *head, const struct timeline *timeline, bool with_screen);

/* The first finds the next step, and the second takes it. */
enum cast_step playhead_peek(struct playhead *head, struct error *err);
bool playhead_play(struct playhead *head, struct error *err);

/* Whether the readied step can change the screen. */
bool playhead_draws(const struct playhead *head);
const struct range *playhead_part(const struct playhead *head);

/* Whether the clip starts in its middle. Its length is then the playhead's time at the end. */
bool playhead_wraps(const struct playhead *head);

/* Passes the cues that come after the last event. */
void playhead_pass_last_cues(struct playhead *head);

#endif
