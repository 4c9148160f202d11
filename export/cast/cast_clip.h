/*
 * A clip as asciicast. Its output is the emulator's cleaned tee, and its only
 * other events are resizes, markers and, in v3, the exit.
 */
#ifndef EXPORT_CAST_CAST_CLIP_H
#define EXPORT_CAST_CAST_CLIP_H

#include "export/timeline/playhead.h"
#include "formats/base/outfile.h"

struct cast_clip {
    const struct timeline *timeline;
    int version;
    micros hold;       /* 0 for none */
    const char *title; /* NULL keeps the recording's */
    bool with_images;

    micros duration; /* as expected, for the progress bar; then as written */

    /* Results. */
    size_t events;
    bool has_images, has_lost_images; /* the second were on the screen where a part begins */
    struct size size;
};

bool cast_clip_write(struct cast_clip *clip, struct outfile *out, struct error *err);

#endif
