/* Which parts of a recording a clip keeps, and the cues that lie over them. */
#ifndef EXPORT_TIMELINE_TIMELINE_H
#define EXPORT_TIMELINE_TIMELINE_H

#include "export/timeline/cues.h"

struct timeline_options {
    const char *from, *to, *command, *poster, *loop_offset;
    struct words cuts;                   /* in pairs */
    struct words speed_ranges, captions; /* in threes */
    double speed;
    micros idle_limit; /* below 0 for the default */
    bool shows_keys, drops_exit;
    const struct cues *cues; /* more of them, or NULL */
};

struct timeline {
    struct recording *recording;
    struct range *parts; /* in order; at least one */
    size_t count;
    struct cues cues; /* in order, and masked */
    double speed;
    bool has_poster;
    struct moment poster;
    size_t first_part; /* above 0 if a looping clip starts in its middle, and ends there */

    /* For the output in hand. */
    micros idle_limit; /* on the recording's clock; 0 for none */
    micros hold;       /* after the last part, if the clip goes on with the first */
    bool is_drawn;     /* and not a cast, which has no captions and does not loop */
};

/* Opens the excerpt that the options choose, so that all that the timeline shows is masked. */
bool timeline_open_excerpt(struct excerpt *excerpt, const char *which,
                           const struct timeline_options *options,
                           const struct input_options *input, struct error *err);

/* Free the timeline even if this fails. */
bool timeline_plan(struct timeline *timeline, struct excerpt *excerpt,
                   const struct timeline_options *options, struct error *err);
/* Whether that time lies in one of the parts. */
bool timeline_keeps(const struct timeline *timeline, micros time);

void timeline_free(struct timeline *timeline);

#endif
