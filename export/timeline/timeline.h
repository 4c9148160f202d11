/* The clip's clock: which parts of a recording are kept, and how fast their time runs. */
#ifndef EXPORT_TIMELINE_TIMELINE_H
#define EXPORT_TIMELINE_TIMELINE_H

#include "replay/excerpt.h"

struct timeline_options {
    const char *from, *to;
    struct words cuts; /* in pairs */
    double speed;
    micros idle_limit; /* on the recording's clock; 0 for none */
};

struct timeline {
    struct recording *recording;
    struct range *parts; /* in order; at least one */
    size_t count;
    double speed;
    micros idle_limit;
};

/* Free the timeline even if this fails. */
bool timeline_plan(struct timeline *timeline, struct excerpt *excerpt,
                   const struct timeline_options *options, struct error *err);
void timeline_free(struct timeline *timeline);

/* One pass along a timeline. Each part begins with a jump to its first screen. */
struct playhead {
    const struct timeline *timeline;
    struct player player;
    size_t part;
    bool jumping; /* what is readied is that jump, and not player.event */
    micros time;  /* of what is readied, on the clip's clock */

    micros position; /* on the recording's clock */
    micros elapsed, idle;
};

/* Close it with player_close. Without a screen it is much quicker. */
void playhead_open(struct playhead *head, const struct timeline *timeline, bool with_screen);

/* Readies the next step, and then takes it. */
enum cast_step playhead_peek(struct playhead *head, struct error *err);
bool playhead_play(struct playhead *head, struct error *err);

/* Whether the readied step can change the screen. */
bool playhead_draws(const struct playhead *head);

#endif
