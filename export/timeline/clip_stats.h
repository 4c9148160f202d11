/* What must be known of a clip before its first frame. */
#ifndef EXPORT_TIMELINE_CLIP_STATS_H
#define EXPORT_TIMELINE_CLIP_STATS_H

#include "export/timeline/playhead.h"
#include "snap/scene/look.h"

struct clip_stats {
    struct size largest;
    struct rect used; /* only with --trim */
    micros duration;
    size_t frames;  /* at most, leaving overlays out */
    uint64_t bytes; /* of output in it */
};

/* `frame` is the shortest that one lasts. look may be NULL. */
bool clip_stats_measure(struct clip_stats *stats, const struct timeline *timeline,
                        const struct look *look, micros frame, struct error *err);

/* Warns once, if the file is going to be very large. */
void warn_if_huge(const char *name, double expected_bytes, bool *has_warned);

#endif
