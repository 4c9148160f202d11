/*
 * Decides when frames begin. A change opens a window one frame long, and the
 * frame shows the screen as that window closes. So a repaint that arrives as a
 * burst of events is one frame, and each frame is the screen just before the next.
 * The overlay's changes get frames of their own in the gaps between the windows.
 */
#ifndef EXPORT_TIMELINE_SAMPLER_H
#define EXPORT_TIMELINE_SAMPLER_H

#include "export/encoder.h"
#include "export/timeline/clip_stats.h"

struct sampling {
    const struct timeline *timeline;
    const struct clip_stats *stats;
    const struct encoder *encoder;
    struct encoder_settings settings;
    struct scene *scene;
    bool shows_progress;
    bool blinks;
    bool keeps_final_pause; /* up to an empty event that ends the output, if that is longer */
    int64_t give_up_above;  /* bytes of output; 0 for never */

    /* Results. */
    bool gave_up;
    size_t frames;
    struct rect used; /* by any frame, until that is half of the screen */
    micros duration;
};

/* Several share one pass. They must have the same timeline, and none may give up. */
bool sampling_run(struct sampling *samplings, size_t count, struct error *err);

/* The shortest that a frame lasts at this rate. */
micros frame_length(double fps);

bool sampling_is_mostly_empty(const struct sampling *sampling);

#endif
